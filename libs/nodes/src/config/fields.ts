import { asText, isObject, json, shaped, type JsonObject } from '@greenroom/workflow';
import { z } from 'zod';

/** A template that is one tag keeps its value's type, so a field that wants text takes any value and writes it out. */
export const text = shaped(json.transform(asText).meta({ type: 'string' }), z.unknown);

/**
 * A rule that spans fields. Zod would skip it once a field has an issue, as one that still holds a template does,
 * so it is given the config unchecked.
 */
export function rule(holds: (config: JsonObject) => boolean, message: string): z.core.$ZodCheck<unknown> {
  return z.refine((config) => !isObject(config) || holds(config), { error: message, when: () => true });
}

export function exactlyOneOf(first: string, second: string): z.core.$ZodCheck<unknown> {
  return rule(
    (config) => (config[first] === undefined) !== (config[second] === undefined),
    `must have either ${first} or ${second}, and not both`,
  );
}
