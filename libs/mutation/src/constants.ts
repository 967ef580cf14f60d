import {
  formatLocation,
  isNumber,
  isObject,
  isTemplate,
  preview,
  type Json,
  type JsonObject,
  type Location,
  type NodeType,
} from '@greenroom/workflow';
import type { Change } from './change.js';

/** They change how fast or how far a run may go, and not what it gives. */
const TUNING = new Set(['concurrency', 'maxIterations', 'maxRows', 'repeatable']);
/** Under these keys, text is a value that the workflow gives, sends or compares. Elsewhere it is a name or a message. */
const VALUES = new Set(['fields', 'output', 'body', 'input', 'query', 'params', 'items', 'value']);

/** Locations are within the config. */
export function constantChanges(type: NodeType, config: JsonObject): Change[] {
  return Object.entries(config)
    .filter(([key]) => !TUNING.has(key) && !type.verbatim?.includes(key) && key !== 'schema')
    .flatMap(([key, value]) => changesIn(value, [key]));
}

function changesIn(value: Json, location: Location): Change[] {
  if (Array.isArray(value)) return value.flatMap((part, at) => changesIn(part, [...location, at]));
  if (isObject(value)) return Object.entries(value).flatMap(([key, part]) => changesIn(part, [...location, key]));
  const changed = (to: Json, what = `${preview(value, 40)} → ${preview(to, 40)}`): Change => ({
    kind: 'change-constant',
    description: `${formatLocation(location)}: ${what}`,
    location,
    value: to,
  });

  if (location[0] === 'cases' && location[2] === 'port') return [];
  if (isNumber(value)) return [changed(typeof value === 'bigint' ? value + 1n : nextAfter(value))];
  if (typeof value === 'boolean') return [changed(!value)];
  if (typeof value !== 'string') return [];
  if (isTemplate(value)) return numbersInTags(value).map(({ text, what }) => changed(text, what));
  return location.some((key) => VALUES.has(String(key))) ? [changed(`${value}~`)] : [];
}

export function nextAfter(number: number): number {
  return Number((number + 1).toPrecision(15));
}

/** The template with each of its helpers' numeric arguments changed in turn. */
function numbersInTags(template: string): { text: string; what: string }[] {
  const tokens = [...template.matchAll(/\{\{[^{}]*\}\}/g)].flatMap((tag) =>
    [...tag[0].matchAll(/"[^"]*"|'[^']*'|(?<=\s)-?\d+(?:\.\d+)?(?=[\s)}~])/g)].map(({ 0: text, index }) => ({
      text,
      at: tag.index + index,
    })),
  );
  return tokens
    .filter(({ text }) => !/^["']/.test(text))
    .map(({ text, at }) => {
      const next = String(nextAfter(Number(text)));
      return { text: template.slice(0, at) + next + template.slice(at + text.length), what: `${text} → ${next}` };
    });
}
