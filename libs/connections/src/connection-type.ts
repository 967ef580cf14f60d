import type { JsonObject } from '@greenroom/workflow';
import { z } from 'zod';

/** What a connection of one type holds. */
export interface ConnectionType<Config = unknown> {
  readonly schema: z.ZodType<Config>;
  /** The keys that are never read back. The config may be malformed. */
  secretKeys(config: JsonObject): readonly string[];
  /** The texts to mask in whatever the remote side says. */
  secrets(config: Config): string[];
  /** Where the secrets go, and what guards them on the way. If it changes, they must be given again. */
  destination(config: Config): unknown[];
}

export function defineConnectionType<Config>(type: ConnectionType<Config>): ConnectionType<Config> {
  return type;
}

export const MAX_SECRET_LENGTH = 8_192;

export const line = z
  .string()
  .max(MAX_SECRET_LENGTH)
  .refine((text) => !/[\p{Control}\p{Surrogate}]/u.test(text), 'must be one line of printable characters');
