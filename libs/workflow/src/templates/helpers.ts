import { ExpressionError } from '../expressions/expression-error.js';
import { LIMITS, theLimit } from '../limits.js';
import { encode, preview } from '../values/codec.js';
import { isNumber, isObject, narrowInteger, typeName, type Json } from '../values/json.js';

export interface Helper {
  readonly arity: readonly [least: number, most: number];
  call(first: Json, ...rest: Json[]): Json;
}

/** How a value appears inside text. */
export function asText(value: Json): string {
  return typeof value === 'string' ? value : encode(value);
}

export function requireRoom(length: number): void {
  const limit = LIMITS.valueBytes < LIMITS.templateBytes ? 'valueBytes' : 'templateBytes';
  if (length > LIMITS[limit]) throw new ExpressionError(`a rendered template is larger than ${theLimit(limit)}`);
}

function refuse(helper: string, wanted: string, got: Json): never {
  throw new ExpressionError(`${helper} takes ${wanted}, but got the ${typeName(got)} ${preview(got, 60)}`);
}

type Numeric = number | bigint;
const isInteger = (value: Numeric): boolean => typeof value === 'bigint' || Number.isSafeInteger(value);

/** Integers stay exact past 2^53. `exact` gives nothing where the result is no integer. */
function arithmetic(
  name: string,
  inexact: (a: number, b: number) => number,
  exact: (a: bigint, b: bigint) => bigint | undefined,
): [string, Helper] {
  const apply = (a: Numeric, b: Numeric): Numeric => {
    if (name === 'div' && b === 0) throw new ExpressionError('div cannot divide by zero');
    const result = inexact(Number(a), Number(b));
    if (!Number.isFinite(result)) throw new ExpressionError(`${name} gave a number that is too large`);
    const precise = isInteger(a) && isInteger(b) ? exact(BigInt(a), BigInt(b)) : undefined;
    return precise === undefined ? result + 0 : narrowInteger(precise);
  };
  const numeric = (value: Json): Numeric => (isNumber(value) ? value : refuse(name, 'numbers', value));
  return [name, { arity: [2, Infinity], call: (...args) => args.map(numeric).reduce(apply) }];
}

function textual(name: string, change: (text: string) => string): [string, Helper] {
  return [
    name,
    { arity: [1, 1], call: (value) => (typeof value === 'string' ? change(value) : refuse(name, 'a string', value)) },
  ];
}

function length(value: Json): number {
  if (typeof value === 'string' || Array.isArray(value)) return value.length;
  return isObject(value) ? Object.keys(value).length : refuse('length', 'an array, a string or an object', value);
}

function join(list: Json, separator: Json = ','): string {
  if (!Array.isArray(list)) return refuse('join', 'an array', list);
  const texts = list.map(asText);
  const between = asText(separator);
  requireRoom(texts.reduce((sum, text) => sum + text.length + between.length, 0));
  return texts.join(between);
}

export function urlencode(value: Json): string {
  return encodeURIComponent(asText(value).replace(/\p{Surrogate}/gu, '\uFFFD'));
}

export const HELPERS: ReadonlyMap<string, Helper> = new Map<string, Helper>([
  arithmetic(
    'add',
    (a, b) => a + b,
    (a, b) => a + b,
  ),
  arithmetic(
    'sub',
    (a, b) => a - b,
    (a, b) => a - b,
  ),
  arithmetic(
    'mul',
    (a, b) => a * b,
    (a, b) => a * b,
  ),
  arithmetic(
    'div',
    (a, b) => a / b,
    (a, b) => (a % b === 0n ? a / b : undefined),
  ),
  // The renderer evaluates `default` itself, one argument at a time, since they may be absent.
  ['default', { arity: [2, Infinity], call: (first) => first }],
  ['json', { arity: [1, 1], call: (value) => encode(value) }],
  ['length', { arity: [1, 1], call: length }],
  textual('upper', (text) => text.toUpperCase()),
  textual('lower', (text) => text.toLowerCase()),
  ['join', { arity: [1, 2], call: join }],
  ['urlencode', { arity: [1, 1], call: urlencode }],
]);
