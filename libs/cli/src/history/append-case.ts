import { deepEqual, encode, type Json, type JsonObject } from '@greenroom/workflow';
import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import { isSeq, parseDocument, stringify, type ParsedNode } from 'yaml';
import { syntax as json } from '../files/json-syntax.js';
import { syntax as yaml } from '../files/yaml-syntax.js';

/** Adds a case to the text of a test file, and changes no other character. Throws if that would not read back as meant. */
export function withCase(whole: string, testCase: Json, isJson: boolean): string {
  const mark = whole.startsWith('\ufeff') ? '\ufeff' : '';
  const text = whole.slice(mark.length);
  const syntax = isJson ? json : yaml;
  const before = syntax.parse(text) as JsonObject & { tests: Json[] };
  let fault = new Error('its tests are not a list that a case can be added to');

  for (const { from, to = from, added } of isJson ? inJson(text, testCase) : inYaml(text, testCase)) {
    const longer = text.slice(0, from) + added.replaceAll('\n', text.includes('\r\n') ? '\r\n' : '\n') + text.slice(to);
    try {
      if (Buffer.byteLength(longer) > syntax.maxBytes) throw new Error('the case would make it larger than its limit');
      const reread = syntax.parse(Buffer.from(longer).toString().replaceAll('\r\n', '\n'));
      if (deepEqual(reread, { ...before, tests: [...before.tests, testCase] })) return mark + longer;
    } catch (error) {
      fault = error as Error;
    }
  }
  throw fault;
}

interface Splice {
  readonly from: number;
  readonly to?: number;
  readonly added: string;
}

function inJson(text: string, testCase: Json): Splice[] {
  const root = parseTree(text, [], { allowTrailingComma: true });
  const list = root && findNodeAtLocation(root, ['tests']);
  if (!list) return [];
  const last = list.children?.at(-1);
  const item = `\n${indented(encode(testCase, 2), 4)}`;
  return [
    last ? { from: last.offset + last.length, added: `,${item}` } : { from: list.offset + 1, added: `${item}\n  ` },
  ];
}

/** YAML cannot spell every value in its own style, such as a key `<<`, but it can hold any as JSON. */
function inYaml(text: string, testCase: Json): Splice[] {
  const document = parseDocument(text, { uniqueKeys: false });
  const list = document.get('tests', true);
  if (!isSeq<ParsedNode>(list) || !list.range) return [];
  const [start, end] = list.range;
  const last = list.items.at(-1);
  if (list.flow && last) return [{ from: last.range[1], added: `, ${encode(testCase)}` }];

  const items = [stringify([testCase], { aliasDuplicateObjects: false, lineWidth: 120 }), `- ${encode(testCase)}\n`];
  if (list.flow) {
    const from = text.slice(0, start).trimEnd().length;
    const lineEnd = end + text.slice(end).search(/\r?\n|$/);
    const blocks = items.map((item) => ({
      from,
      to: lineEnd,
      added: `${text.slice(end, lineEnd)}\n${indented(item, 2).slice(0, -1)}`,
    }));
    return [...blocks, { from: start + 1, added: encode(testCase) }];
  }
  const column = start - text.lastIndexOf('\n', start) - 1;
  const gap = text[end - 1] === '\n' ? '' : '\n';
  return items.map((item) => ({ from: end, added: gap + indented(item, column) }));
}

function indented(text: string, columns: number): string {
  return text.replace(/(^|\n)(?=[^\n])/g, `$1${' '.repeat(columns)}`);
}
