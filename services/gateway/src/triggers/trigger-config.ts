import type { Step } from '@greenroom/engine';
import type { z } from 'zod';

const parsed = new WeakMap<Step, unknown>();

/** A trigger's config holds no template, so it is read once for all the requests to a version. */
export function configOf<Config>(trigger: Step, schema: z.ZodType<Config>): Config {
  if (!parsed.has(trigger)) parsed.set(trigger, schema.parse(trigger.node.config ?? {}));
  return parsed.get(trigger) as Config;
}
