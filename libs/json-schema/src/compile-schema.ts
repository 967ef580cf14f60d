import { encode, type Json } from '@greenroom/workflow';
import { LRUCache } from 'lru-cache';
import type { IgnoredFields } from './ignored-fields.js';
import type { Violation } from './violation.js';

/** Never changes the value. Throws if the schema refers to itself without end, or takes too long on this value. */
export type Validator = (value: Json, ignored?: IgnoredFields) => Violation[];

const compiled = new LRUCache<string, Promise<Validator>>({
  max: 200,
  maxSize: 4_000_000,
  sizeCalculation: (_validator, text) => text.length,
});

/** Reads 2020-12, unless `$schema` names draft-07 or 2019-09. Rejects, saying why, if the schema is broken. */
export function compileSchema(schema: Json): Promise<Validator> {
  const text = encode(schema);
  // Hyperjump is a few hundred modules, which a command that meets no schema should not wait for.
  const validator = compiled.get(text) ?? import('./hyperjump/validator.js').then((it) => it.createValidator(schema));
  compiled.set(text, validator);
  return validator;
}
