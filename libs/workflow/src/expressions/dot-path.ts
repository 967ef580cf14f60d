import { isObject, own, type Json } from '../values/json.js';
import { ExpressionError } from './expression-error.js';

// A bare key, or one in brackets: [0], ["a.b"], ['a.b'], or Handlebars' [first name].
const KEY = /([^.[\]]+)|\["([^"]*)"\]|\['([^']*)'\]|\[([^\]]+)\]/y;

/** Splits `data.rows[0].id` into its keys. */
export function splitDotPath(text: string): [string, ...string[]] {
  const keys: string[] = [];
  for (let at = 0; ; at += text[at] === '.' ? 1 : 0) {
    KEY.lastIndex = at;
    const match = KEY.exec(text);
    at = KEY.lastIndex;
    if (!match || !['.', '[', undefined].includes(text[at])) {
      throw new ExpressionError(`bad path "${text}": write keys with dots between them, like data.rows[0].id`);
    }
    keys.push(match[1] ?? match[2] ?? match[3] ?? match[4] ?? '');
    if (at === text.length) return keys as [string, ...string[]];
  }
}

/** Follows keys through own properties, array positions, and the `length` of an array or string. */
export function follow(start: Json | undefined, keys: readonly string[]): Json | undefined {
  let value = start;
  for (const key of keys) {
    if (isObject(value)) value = own(value, key);
    else if (key === 'length' && (Array.isArray(value) || typeof value === 'string')) value = value.length;
    else if (Array.isArray(value) && /^(0|[1-9]\d*)$/.test(key)) value = value[Number(key)];
    else return undefined;
  }
  return value;
}
