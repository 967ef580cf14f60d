import { MASK, type Secrets } from '@greenroom/engine';
import { differences, IgnoredFields } from '@greenroom/json-schema';
import type { Json, Location } from '@greenroom/workflow';
import type { Visit } from '../visits/visits.js';

/** The visits of each sealed run that a case is made from. */
export type Rehearsals = readonly (readonly Visit[])[];

export interface Agreement<Value> {
  readonly value: Value;
  readonly ignoreFields?: string[];
}

/** What can be expected of a value that rehearsals gave: the first, less its secrets and the places where they differ. */
export function agreementOn<Value extends Json>(
  values: readonly Value[],
  secrets: Secrets,
): Agreement<Value> | undefined {
  const value = secrets.mask(values[0] ?? null) as Value;
  const paths = new Set<string>();
  for (const other of values) {
    for (const { location } of differences(value, other, IgnoredFields.none)) paths.add(dotPathOf(location));
  }
  if (paths.has('')) return undefined;
  return { value, ...(paths.size > 0 && { ignoreFields: [...paths] }) };
}

/** The longest start that some texts share, short of any secret. */
export function sharedStart(texts: readonly string[], secrets: Secrets): string {
  const first = secrets.maskText(texts[0] ?? '');
  let length = 0;
  while (length < first.length && texts.every((text) => text[length] === first[length])) length += 1;
  return first.slice(0, length);
}

/** What differs in one row differs in its like, so positions are `*`. So is a key that a path cannot spell. */
export function dotPathOf(location: Location): string {
  const stepOf = (key: string | number): string => {
    if (typeof key === 'number' || key.includes('"') || key.includes(MASK)) return '.*';
    return /^[\w-]+$/.test(key) ? `.${key}` : `["${key}"]`;
  };
  return location.map(stepOf).join('').replace(/^\./, '');
}
