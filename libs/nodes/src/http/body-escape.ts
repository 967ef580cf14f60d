import { asText, encode, isObject, isTemplate, urlencode, type Escape, type JsonObject } from '@greenroom/workflow';
import { isFormType, isJsonType } from './headers.js';

/** How values go into a body that is written as text: by its `Content-Type`, or as JSON if it has none and looks so. */
export function bodyEscape(source: string, { headers }: JsonObject): Escape | undefined {
  const [, type] =
    Object.entries(isObject(headers) ? headers : {}).find(([name]) => /^content-type$/i.test(name)) ?? [];
  if (typeof type !== 'string' || isTemplate(type.split(';', 1).join())) {
    return looksLikeJson(source.replace(/\{\{~?[#/!][^{}]*\}\}/g, '')) ? jsonEscape() : undefined;
  }
  if (isFormType(type)) return (value, _before, helper) => (helper === 'urlencode' ? asText(value) : urlencode(value));
  return isJsonType(type) ? jsonEscape() : undefined;
}

function looksLikeJson(text: string): boolean {
  return /^\s*\{\s*"/.test(text) || (/^\s*\[/.test(text) && text.trimEnd().endsWith(']'));
}

/** Between quotes a value is part of that string. Elsewhere it is a JSON value of its own. */
function jsonEscape(): Escape {
  let quoted = false;
  return (value, before, helper) => {
    for (const [token] of before.matchAll(/\\.|"/gs)) if (token === '"') quoted = !quoted;
    const text = asText(value);
    if (quoted) return encode(text).slice(1, -1);
    const isNumberList = helper === 'join' && /^[\d\s,.e+-]*$/.test(text);
    return helper === 'json' || isNumberList ? text : encode(value);
  };
}
