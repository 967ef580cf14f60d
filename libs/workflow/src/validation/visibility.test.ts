import { codesOf, draft, loop, node, problemsOf } from '../../test/drafts.js';

/** `s` is a sibling of the loop, `a` is in its body and `z` follows it. */
const reading = (id, config, more) => draft('t>s t>l>a>b>lEnd>z', ...loop('l'), node(id, 'step', config, more));

test.each([
  ['b', '{{t}}{{l.index}}{{a}}{{item}}{{index}}{{data}}{{inputs}}{{trigger}}{{run.id}}'],
  ['z', '{{lEnd.results}}'],
  ['z', '{{#each data}}{{name}}{{@index}}{{/each}}'],
  ['z', '{{default a.v item 0}}{{#if l}}{{/if}}'],
])('%s may read %s', (id, v) => {
  expect(codesOf(reading(id, { v }))).toEqual([]);
});

test.each([
  ['a', '{{b}}', 'b is not upstream'],
  ['a', '{{a}}', 'a is not upstream'],
  ['z', '{{default s 1}}', 's is not upstream'],
  ['z', '{{a}}', 'a has no output outside the loop l; read lEnd.results'],
  ['z', '{{upper l}}', 'l has no output outside'],
  ['z', '{{item}}', 'only inside a loop'],
  ['z', '{{#each data}}{{../nope}}{{/each}}', '"nope" is neither a node'],
  ['z', '{{#each data}}{{else}}{{nope}}{{/each}}', '"nope" is neither a node'],
])('%s may not read %s', (id, v, message) => {
  expect(problemsOf(reading(id, { v }))).toMatchObject([
    { code: 'unresolved_reference', nodeId: id, message: expect.stringContaining(message) },
  ]);
});

test.each([
  ['$.nodes.t.a', 0],
  ['$..a', 0],
  [{ path: 'a.v', default: 1 }, 0],
  ['$.nodes.s.a', 1],
  ['$.data.a', 1],
  ['inputs.w', 1],
])('the input %j has %d problems', (v, count) => {
  expect(codesOf(reading('z', {}, { inputs: { v } }))).toEqual(Array(count).fill('unresolved_reference'));
});

test("a while check sees its loop's body, but not what follows the loop", () => {
  const checking = (path) => draft('t>l>a>lEnd>z', ...loop('l', { while: { path, operator: 'exists' } }));
  expect(['a.done', 'index', 'z'].map((path) => codesOf(checking(path)))).toEqual([[], [], ['unresolved_reference']]);
});
