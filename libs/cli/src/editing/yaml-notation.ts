import { encode, type Json } from '@greenroom/workflow';
import { Document, isAlias, isCollection, isNode, isPair, parseDocument, visit } from 'yaml';
import type { Node, ParsedNode, Scalar } from 'yaml';
import { keyOf } from '../files/yaml-values.js';
import type { Entry, Layout, Notation, Site } from './layout.js';

/** An array or object that is no longer than this as JSON is written on one line. */
const SHORT = 60;
/** Texts that are safe only with escapes: `<<`, controls, and white space that a block would lose or be led by. */
const AWKWARD = /^<<$|^\s|\n\s*\n$|\n[ ]+(\n|$)|[^\P{C}\n]|[\u2028\u2029]/u;

export function notationOf(text: string): Notation {
  const { contents } = parseDocument(text, { schema: 'core', resolveKnownTags: false, uniqueKeys: false });
  return { layout: layoutOf(contents, text, 0), commentOrComma: /(#.*)|,/g, entry, document: (value) => write(value) };
}

function layoutOf(node: ParsedNode | null, text: string, fallback: number): Layout {
  const [start = fallback, valueEnd = fallback] = node?.range ?? [];
  const isFlow = isCollection(node) && node.flow === true;
  const entries: Entry[] = [];
  // The pair in `[a: 1]` is an object with no braces to put another key in.
  for (const item of isCollection(node) && (!isFlow || /[[{]/.test(text.charAt(start))) ? node.items : []) {
    const [key, part] = isPair(item) ? [item.key as Scalar.Parsed, item.value] : [undefined, item];
    const value = layoutOf(part, text, key?.range[1] ?? start);
    entries.push({
      start: past(/(?:[ \t\n,]|#[^\n]*)*/y, text, entries.at(-1)?.end ?? start + Number(isFlow)),
      end: isFlow ? value.end : past(/[^\n]*/y, text, value.end),
      key: key && keyOf(key),
      isMerge: key?.type === 'PLAIN' && key.source === '<<',
      value,
    });
  }
  // The range of a block takes in the line ends after it.
  let end = (isFlow ? undefined : entries.at(-1)?.end) ?? valueEnd;
  while (end > start && text[end - 1] === '\n') end -= 1;
  return { start, end, anchor: node?.anchor, alias: isAlias(node) ? node.source : undefined, entries, isFlow };
}

function past(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from;
  return from + (pattern.exec(text)?.[0].length ?? 0);
}

function entry(value: Json, { key, anchor, isFlow }: Site): string {
  const text = write(key === undefined ? [value] : { [key]: value }, isFlow, anchor).slice(0, -1);
  return isFlow ? text.slice(2, -2) : text;
}

/** `anchor` goes on the value of the first entry. */
function write(value: Json, isFlow = false, anchor?: string): string {
  const document = new Document(value, { aliasDuplicateObjects: false, flow: isFlow });
  const { contents } = document;
  visit(document, {
    Scalar(place, scalar, path) {
      if (typeof scalar.value !== 'string') return;
      const mustBeOneLine = place === 'key' || path.some((node) => isCollection(node) && node.flow);
      if (AWKWARD.test(scalar.value) || (mustBeOneLine && scalar.value.includes('\n'))) scalar.type = 'QUOTE_DOUBLE';
    },
    Collection(_place, collection) {
      if (collection !== contents && isShort(collection)) collection.flow = true;
    },
  });
  const [first] = isCollection(contents) ? contents.items : [];
  const anchored = isPair(first) ? first.value : first;
  if (isNode(anchored) && !isAlias(anchored)) anchored.anchor = anchor;
  return document.toString({ lineWidth: 0, singleQuote: true, doubleQuotedAsJSON: true });
}

function isShort(collection: Node): boolean {
  let length = 0;
  visit(collection, {
    Scalar(_place, { value }) {
      length += typeof value === 'string' && value.includes('\n') ? Infinity : encode(value).length + 1;
      return length > SHORT ? visit.BREAK : undefined;
    },
  });
  return length <= SHORT;
}
