import { decode, encode } from '@greenroom/workflow';
import type { ValueTransformer } from 'typeorm';

/** For a `text` column that holds a user's value or string: PostgreSQL takes no NUL, and `jsonb` no lone surrogate. */
export const jsonText: ValueTransformer = {
  to: (value: unknown) => (value === undefined ? undefined : encode(value)),
  from: (text: string | null) => (text === null ? null : decode(text)),
};

/** One array for each column, as the parameters of an `unnest` that writes many rows in one statement. */
export function columnsOf<Row>(rows: readonly Row[], ...cells: ((row: Row) => unknown)[]): unknown[][] {
  return cells.map((cell) => rows.map(cell));
}

/**
 * A column of JSON texts as one parameter, which `jsonTexts` reads back. An array would have each of their quotes escaped
 * and unescaped. JSON holds no control character but white space, so one can part them.
 */
export function joinJson(texts: readonly (string | undefined)[]): string {
  return texts.join('\x1e');
}

/** SQL for the `text[]` in a parameter that `joinJson` made. `unnest` makes up a lone missing text with a null. */
export function jsonTexts(parameter: `$${number}`): string {
  return `string_to_array(${parameter}, e'\\x1e', '')`;
}

/** Whether PostgreSQL can read the text as a uuid. Any other id names nothing. */
export function isUuid(text: string): boolean {
  return /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/.test(text);
}
