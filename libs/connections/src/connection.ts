import type { Connection, Fault, RunKind } from '@greenroom/engine';
import { jsonObject, parseShape, shapeIssues, type JsonObject } from '@greenroom/workflow';
import { z } from 'zod';
import type { ConnectionType } from './connection-type.js';
import { http } from './types/http.js';
import { imap } from './types/imap.js';
import { mcp } from './types/mcp.js';
import { model } from './types/model.js';
import { postgres } from './types/postgres.js';
import { smtp } from './types/smtp.js';
import { speech } from './types/speech.js';

const TYPES = { http, postgres, smtp, imap, model, mcp, speech };

export type ConnectionTypeName = keyof typeof TYPES;

export function connectionType(name: ConnectionTypeName): ConnectionType {
  return TYPES[name];
}

export const connectionNameSchema = z
  .string()
  .max(100)
  .regex(/^[A-Za-z][\w.-]*$/, 'must start with a letter, and hold only letters, digits, "_", "." and "-"');

/** A connection as it is written. `checkConfig` judges its two configs, once what they leave out is filled in. */
export const connectionSchema = z.strictObject({
  name: connectionNameSchema,
  type: z.enum(Object.keys(TYPES) as ConnectionTypeName[]),
  description: z.string().max(2_000).optional(),
  config: jsonObject.describe("The type's fields"),
  development: jsonObject.optional().describe('A whole second config, for development and test runs'),
  productionOnly: z.boolean().default(false).describe('Development and test runs may not use it'),
});

export type ConnectionDocument = z.output<typeof connectionSchema>;
export type Slot = 'config' | 'development';

/** Gives the config with its defaults. A fault names fields, and never their values. */
export function checkConfig(type: ConnectionTypeName, slot: Slot, config: JsonObject): { config: JsonObject } | Fault {
  const result = parseShape(connectionType(type).schema, config);
  if (result.success) return { config: result.data as JsonObject };
  const issues = shapeIssues(result.error, [slot]);
  return { fault: issues.map(({ message }) => message).join('; ') };
}

/** The config that a run of that kind uses. */
export function configFor(document: ConnectionDocument, kind: RunKind): { slot: Slot; config: JsonObject } | Fault {
  const { name, config, development, productionOnly } = document;
  if (kind === 'production') return { slot: 'config', config };
  if (productionOnly) return { fault: `the connection "${name}" is for production only, and this is a ${kind} run` };
  return development ? { slot: 'development', config: development } : { slot: 'config', config };
}

/** Takes a config that `checkConfig` gave. */
export function connectionOf({ name, type }: ConnectionDocument, config: JsonObject): Connection {
  return { name, type, config, secrets: connectionType(type).secrets(config) };
}
