import fc from 'fast-check';
import { anyJson, SEED } from '../../test/arbitraries.js';
import { scopeOf } from '../expressions/scope.js';
import { decode, encode } from '../values/codec.js';
import { compileConfig } from './config-template.js';
import { parseTemplate } from './parse.js';
import { renderTemplate } from './render.js';

const values = {
  zero: 0,
  none: null,
  big: 9007199254740993n,
  s: 'Ab &"',
  xs: [5, 6],
  rows: [{ id: 1, s: null }, { id: 2 }],
  map: { a: 1, b: 2 },
  empty: [],
  add: { n: 1 },
};
const render = (source, context = values) => renderTemplate(parseTemplate(source), scopeOf(context));

test('one tag keeps any value as it is; inside text it is written once, and not rendered again', () => {
  const property = fc.property(fc.oneof(anyJson, fc.constant('{{v}}')), (v) => {
    expect(render('{{ v }}', { v })).toBe(v);
    expect(render('<{{v}}>', { v })).toBe(`<${typeof v === 'string' ? v : encode(v)}>`);
  });
  fc.assert(property, SEED);
});

test.each([
  ['{{xs.0}} {{rows[1].id}} {{xs.[1]}} {{xs.length}}', '5 2 6 2'],
  ['{"a":{{zero}}}', '{"a":0}'],
  ['{{{s}}}!', 'Ab &"!'],
  ['{{add.n}}', 1],
  ['{{add}}', { n: 1 }],
  ['\\{{s}} \\\\{{zero}}', '{{s}} \\0'],
  ['a{{! note }}b{{!-- }} --}}c', 'abc'],
  ['a \n {{~zero~}} \n b', 'a0b'],
  ['{{#if zero}}a{{else if empty}}b{{else if nope.a}}c{{else}}d{{/if}}', 'd'],
  ['{{#unless none}}a{{/unless}}{{#if map}}b{{/if}}', 'ab'],
  ['{{#each xs}}{{@index}}:{{this}}{{#unless @last}},{{/unless}}{{/each}}', '0:5,1:6'],
  ['{{#each map}}{{@key}}={{.}} {{/each}}', 'a=1 b=2 '],
  ['{{#each rows}}{{id}}{{s}};{{/each}}', '1null;2Ab &";'],
  [
    '{{#each rows as |row at|}}{{#each xs}}{{at}}{{row.id}}{{../id}}{{@root.zero}} {{/each}}{{/each}}',
    '0110 0110 1220 1220 ',
  ],
  ['{{#each empty}}a{{else}}b{{/each}}{{#each none}}c{{/each}}', 'b'],
  ['list:\r\n  {{#each xs}}\r\n- {{this}}\r\n  {{/each}}\r\nend', 'list:\r\n- 5\r\n- 6\r\nend'],
  ['{{mul (add xs.0 1 -2) 0.5}}', 2],
  ['{{div 7 2}}', 3.5],
  ['{{mul zero -1.5}}', 0],
  ['{{add big 2}}', 9007199254740995n],
  ['{{sub big big}}', 0],
  ['{{default zero 5}} {{default none nope "}}"}}', '0 }}'],
  ['{{json s}}', '"Ab &\\""'],
  ['{{length xs}}{{length s}}{{length map}}', '252'],
  ['{{upper s}}{{lower s}}', 'AB &"ab &"'],
  ["{{join xs ', '}} {{join rows}}", '5, 6 {"id":1,"s":null},{"id":2}'],
  ['{{urlencode s}}', 'Ab%20%26%22'],
])('%j renders', (source, result) => {
  expect(render(source)).toEqual(result);
});

test.each([
  ['Hi {{map.c.d}}', '"map.c.d" found nothing'],
  ['{{map.constructor}}', '"map.constructor" found nothing'],
  ['{{upper nope}}', '"nope" found nothing'],
  ['{{#each nope}}{{/each}}', '"nope" found nothing'],
  ['{{#each s}}{{/each}}', '#each takes an array or an object, but "s" is a string'],
  ['{{add "1" 1}}', 'add takes numbers, but got the string "1"'],
  ['{{div 1 zero}}', 'div cannot divide by zero'],
  ['{{upper zero}}', 'upper takes a string'],
])('%j fails', (source, message) => {
  expect(() => render(source)).toThrow(message);
});

test('a template that would grow or spin without end is stopped', () => {
  const context = { xs: Array(100).fill(0), s: 'x'.repeat(1_000_000) };
  expect(() => render('{{#each xs}}{{s}}{{/each}}', context)).toThrow('larger than the limit');
  expect(() => render('{{join xs s}}', context)).toThrow('larger than the limit');
  expect(() => render('{{#each xs}}'.repeat(6) + '{{/each}}'.repeat(6), context)).toThrow('more than the limit');
});

test('a config is rendered at any depth, except for its keys and what is verbatim', () => {
  const config = decode('{"a":{"__proto__":["{{zero}}",1],"{{s}}":2},"fixed":"x","code":"{{s}}"}');
  const rendered = compileConfig(config, { verbatim: ['code'] })(scopeOf(values));
  expect(encode(rendered)).toBe('{"a":{"__proto__":[0,1],"{{s}}":2}}');
  expect(compileConfig({ fixed: ['x'] }, {})).toBeUndefined();
});
