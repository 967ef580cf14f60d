import { isObject } from '@greenroom/workflow';
import { z } from 'zod';

/** Drops the keys that a reply adds to a body, so that what was read can be sent back. */
export function ignoring<Body>(added: readonly string[], schema: z.ZodType<Body>): z.ZodType<Body> {
  const drop = (body: unknown): unknown =>
    isObject(body) ? Object.fromEntries(Object.entries(body).filter(([key]) => !added.includes(key))) : body;
  return z.preprocess(drop, schema);
}
