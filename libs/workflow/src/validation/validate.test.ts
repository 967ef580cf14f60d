import fc from 'fast-check';
import { anyJson, SEED } from '../../test/arbitraries.js';
import { catalog, codesOf, draft, loop, node, problemsOf } from '../../test/drafts.js';
import { bundleOf, bundleWorkflow } from '../document/bundle.js';
import { workflowSchema } from '../document/workflow.js';
import { LIMITS } from '../limits.js';
import { decode } from '../values/codec.js';
import { validate } from './validate.js';

const branch = node('c', 'if', { when: { path: 'data', operator: 'exists' } });
const step = (config, more) => draft('t>a', node('a', 'step', config, more));
const when = (check) => draft('t>c c.true>a c.false>a', node('c', 'if', { when: check }));

describe('one fault is one problem, at its place', () => {
  test.each([
    ['invalid_document', [], '', 'must be an object'],
    ['invalid_document', { nodes: [node('t', 'start')] }, 'name', 'name is required'],
    ['invalid_document', { ...draft('t>a'), nodes: {} }, 'nodes', 'nodes must be an array'],
    ['invalid_document', { ...draft('t'), setings: {} }, 'setings', 'unknown key "setings"'],
    ['invalid_document', { ...draft('t'), ...decode('{"__proto__":1}') }, '__proto__', 'unknown key "__proto__"'],
    ['invalid_document', { version: 2, steps: [] }, 'version', 'version 2 is newer'],
    ['invalid_document', draft('t>item', node('item')), 'nodes.1.id', 'reserved'],
    ['invalid_document', step({}, { retry: { attempts: 0 } }), 'nodes.1.retry.attempts', 'at least 1'],
    ['invalid_document', step({}, { inputs: { v: 1 } }), 'nodes.1.inputs.v', 'must be a path'],
    ['invalid_document', step([]), 'nodes.1.config', 'must be an object'],
    ['no_trigger', draft('a>b'), 'nodes', 'no trigger'],
    ['duplicate_id', draft('t>a', node('a'), node('a')), 'nodes.2.id', 'a: another node'],
    ['unknown_type', draft('t>a a.yes>b', node('a', 'stpe')), 'nodes.2.type', '"stpe" is not a node type'],
    ['invalid_config', step({ n: 'one' }), 'nodes.1.config.n', 'a: config.n must be a number'],
    ['invalid_config', step({ m: '{{data}}' }), 'nodes.1.config.m', 'unknown key "m"'],
    ['invalid_config', step({ code: '{{' }), 'nodes.1.config.code', 'must be a number'],
    ['invalid_config', step({ v: [{ x: '{{data' }] }), 'nodes.1.config.v.0.x', 'is not closed'],
    ['invalid_config', step({}, { inputs: { v: '$.output[' } }), 'nodes.1.inputs.v', 'bad JSONPath'],
    [
      'invalid_config',
      when({ not: { path: 'data', operator: 'matches', value: '[' } }),
      'nodes.2.config.when.not.value',
      'bad regular',
    ],
    ['unknown_node', draft('t>ghost'), 'edges.0.to', '"ghost", which is not a node'],
    ['unknown_port', draft('t>a a.yes>b'), 'edges.1.port', 'there is no port "yes"'],
    ['unknown_port', draft('t>c>a c.true>a c.false>a', branch), 'edges.1.port', 'use one of true, false, or use error'],
    ['unknown_port', draft('t>u', node('u', 'start')), 'edges.0.to', 'a trigger takes no edge'],
    ['unconnected', draft('t a'), 'nodes.1', 'a: no path'],
    ['cycle', draft('t>a>b>c>a c>d', node('d', 'step', { v: '{{a}}' })), 'nodes.1', 'a → b → c → a'],
    ['unconnected', draft('t a', node('a', 'step', { v: '{{t.x}}' })), 'nodes.1', 'a: no path'],
    ['cycle', draft('t>a>a'), 'nodes.1', 'a → a'],
    ['cycle', draft('t>l>a>lEnd>l', ...loop('l')), 'nodes.1', 'a → lEnd → l → a'],
    [
      'unpaired_loop',
      draft('t>l>a', node('l', 'loop'), node('a', 'step', { v: '{{item}}' })),
      'nodes.1',
      'no loop-end',
    ],
    ['unpaired_loop', draft('t>e', node('e', 'end', { start: 't' })), 'nodes.1.config.start', 'not a loop-start'],
    [
      'unpaired_loop',
      draft('t>l>lEnd>e', ...loop('l'), node('e', 'end', { start: 'l' })),
      'nodes.3.config.start',
      'already ends',
    ],
    ['loop_escape', draft('t>l>a>lEnd>b a>b', ...loop('l')), 'edges.4', 'a → b leaves the loop l'],
    ['loop_escape', draft('t>l>m>a>mEnd>lEnd t>a', ...loop('l'), ...loop('m')), 'edges.5', 't → a enters the loop'],
    ['unresolved_reference', step({ v: '{{gone.x}} {{default gone.x 1}}' }), 'nodes.1.config.v', 'reads "gone.x"'],
    ['dangling_branch', draft('t>c c.true>a', branch), 'nodes.2', 'the port "false" has no edge'],
  ])('%s (%#)', (code, document, location, message) => {
    expect(problemsOf(document).map((problem) => [problem.code, problem.location.join('.'), problem.message])).toEqual([
      [code, location, expect.stringContaining(message)],
    ]);
  });
});

test.each([
  ['a template where a number goes', step({ n: '{{data.n}}' })],
  ['templates in a check', when({ path: '{{data.p}}', operator: 'matches', value: '({{data.r}}' })],
  ['an error port', draft('t>a a.error>b')],
  [
    'ports as bare booleans',
    {
      ...draft('t>c', branch, node('a')),
      edges: [{ from: 't', to: 'c' }, ...[true, false].map((port) => ({ from: 'c', port, to: 'a' }))],
    },
  ],
  ['a dead end in a loop', draft('t>l>a>lEnd a>b', ...loop('l'))],
  ['a handler for a loop that cannot start', draft('t>l>a>lEnd>c l.error>b>c', ...loop('l'))],
])('%s is sound', (_name, document) => {
  expect(problemsOf(document)).toEqual([]);
});

test('all problems come at once, and only errors make a workflow invalid', () => {
  expect(codesOf(draft('t>a>ghost b', node('a', 'stpe')))).toEqual(['unknown_type', 'unknown_node', 'unconnected']);
  expect(codesOf(draft('t>a>b>a b>c>d>c'))).toEqual(['cycle', 'cycle']);
  expect(validate(bundleOf(draft('t>c', branch)), catalog)).toMatchObject({
    valid: true,
    problems: Array(2).fill({ severity: 'warning', nodeId: 'c' }),
  });
});

test('loops cannot overlap', () => {
  expect(new Set(codesOf(draft('t>l>m>lEnd>mEnd', ...loop('l'), ...loop('m'))))).toEqual(new Set(['loop_escape']));
});

describe('sub-workflows', () => {
  const calling = (workflow, name = 'Draft') => ({ ...draft('t>s', node('s', 'sub-workflow', { workflow })), name });
  async function messagesOf(...documents) {
    const sources = documents.map((document, at) => ({ key: String(at), document }));
    const bundle = await bundleWorkflow(sources[0], (name) => sources.filter(({ document }) => document.name === name));
    return validate(bundle, catalog).problems.map(({ message }) => message);
  }

  test("an inline one's problems are placed inside it", () => {
    expect(problemsOf(calling(draft('t a')))).toMatchObject([
      { code: 'unconnected', nodeId: 's/a', location: ['nodes', 1, 'config', 'workflow', 'nodes', 1] },
    ]);
  });

  test('a name must lead to one sound workflow', async () => {
    const child = { ...draft('t'), name: 'B' };
    expect(await messagesOf(calling(calling('B')), child)).toEqual([]);
    expect(await messagesOf(calling('constructor'))).toEqual(['s: no workflow is named "constructor"']);
    expect(await messagesOf(calling('B'), child, child)).toEqual(['s: more than one workflow is named "B"']);
    expect(await messagesOf(calling('B'), { ...child, nodes: [] })).toEqual([
      expect.stringContaining('"B" has errors'),
    ]);
  });

  test('workflows may call each other', async () => {
    expect(await messagesOf(calling('B', 'A'), calling('A', 'B'))).toEqual([]);
  });
});

describe('any input', () => {
  test('a document with one part replaced is judged, and is valid only if it has the right shape', () => {
    const sound = () =>
      draft(
        't>l>c c.true>s>lEnd c.false>lEnd',
        ...loop('l'),
        structuredClone(branch),
        node('s', 'sub-workflow', { workflow: step({ v: '{{t}}' }) }),
      );
    const placesIn = (value) =>
      Object.entries(value).flatMap(([key, part]) => [
        [value, key],
        ...(typeof part === 'object' ? placesIn(part) : []),
      ]);
    const property = fc.property(
      fc.nat(),
      fc.oneof(anyJson, fc.constantFrom('t', 'l', 'c', 'error', 'end')),
      (at, value) => {
        const document = sound();
        const places = placesIn(document);
        const [holder, key] = places[at % places.length];
        holder[key] = value;
        return !validate(bundleOf(document), catalog).valid || workflowSchema.safeParse(document).success;
      },
    );
    fc.assert(property, { ...SEED, numRuns: 500 });
  });

  test('the largest graphs are checked, with no more problems than parts', () => {
    const starts = Array.from({ length: LIMITS.nodes / 2 - 1 }, (_, n) => `l${n}`);
    const chain = ['t', ...starts, 'a', ...starts.map((id) => `${id}End`).reverse()].join('>');
    const loops = starts.flatMap((id) => loop(id));
    expect(codesOf(draft(chain, ...loops))).toEqual([]);
    expect(codesOf(draft(`${chain}>l0`, ...loops))).toEqual(['cycle']);
    expect(codesOf(draft(chain + ' t>a'.repeat(15_000), ...loops))).toHaveLength(15_000);
  });

  test('a document past a limit is refused by name', () => {
    const nodes = Array(LIMITS.nodes + 1).fill(node('a'));
    expect(problemsOf({ name: 'Big', nodes })).toMatchObject([{ message: expect.stringContaining('limit of 2000') }]);
    expect(problemsOf(step({ v: decode('['.repeat(9_999) + ']'.repeat(9_999)) }))).toMatchObject([
      { message: 'the document is nested deeper than the limit of 200 levels (GREENROOM_MAX_NESTING)' },
    ]);
  });
});
