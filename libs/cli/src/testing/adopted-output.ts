import type { IgnoredFields } from '@greenroom/json-schema';
import { isObject, objectOf, own, type Json } from '@greenroom/workflow';

/** The actual value, with the expected one's order of keys, and with its ignored fields as they are in it or absent. */
export function adopted(
  expected: Json | undefined,
  actual: Json | undefined,
  ignored: IgnoredFields,
): Json | undefined {
  if (ignored.isWhole) return expected;
  if (isObject(actual)) {
    const old = isObject(expected) ? expected : {};
    const keys = new Set([...Object.keys(old), ...Object.keys(actual)]);
    return objectOf([...keys].map((key) => [key, adopted(own(old, key), own(actual, key), ignored.at(key))]));
  }
  if (!Array.isArray(actual)) return actual;
  const old = Array.isArray(expected) ? expected : [];
  // An array can have no hole where an ignored element would be.
  return actual.map((element, at) => adopted(old[at], element, ignored.at(at)) ?? null);
}
