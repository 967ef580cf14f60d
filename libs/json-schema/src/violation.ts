import { encode, type Location } from '@greenroom/workflow';

/** One keyword that one part of a value breaks. */
export interface Violation {
  /** JSONPath, such as `$.rows[0].id`. */
  readonly path: string;
  readonly keyword: string;
  /** What was expected and what came. */
  readonly message: string;
}

export function jsonPathOf(location: Location): string {
  const step = (key: string | number): string =>
    typeof key === 'string' && /^[A-Za-z_]\w*$/.test(key) ? `.${key}` : `[${encode(key)}]`;
  return `$${location.map(step).join('')}`;
}
