import { connectionNameSchema } from '@greenroom/connections';
import type { Connection, NodeCall } from '@greenroom/engine';
import type { JsonObject } from '@greenroom/workflow';
import { z } from 'zod';

/** List it under `verbatim`: a run's connections are fetched before any template is rendered. */
export function connectionField(type: string): z.ZodString {
  return connectionNameSchema.describe(`The name of a [connection](connections.md) of type \`${type}\``);
}

/** List it under `verbatim` too: it is read from the document when a run is recovered. */
export const repeatableField = z
  .boolean()
  .default(false)
  .describe('Doing it twice does no harm, so it is repeated when its outcome is unknown');

export function isMarkedRepeatable({ repeatable }: JsonObject): boolean {
  return repeatable === true;
}

export function requireConnection({ connection }: NodeCall): Connection {
  if (!connection) throw new Error('the node was given no connection');
  return connection;
}

/** The registry, or the command line, has checked the config against its type. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters
export function configOf<Config>({ config }: Connection): Config {
  return config as Config;
}
