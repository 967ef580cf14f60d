import { catalog } from '@greenroom/nodes';
import { bundleOf, follow } from '@greenroom/workflow';
import { mutantsOf } from './mutants.js';

function mutate(type, config, more, edge = {}) {
  const document = {
    name: 'W',
    nodes: [
      { id: 't', type: 'manual' },
      { id: 'n', type, config, ...more },
    ],
    edges: [{ from: 't', to: 'n', ...edge }],
  };
  const before = JSON.stringify(document);
  const mutants = mutantsOf(bundleOf(document), catalog).filter(({ kind }) => kind !== 'drop-edge');
  const changed = mutants.map(({ kind, location, bundle }) => [
    kind,
    bundle() ? follow(bundle()[0].document, location.map(String)) : 'invalid',
  ]);
  expect(JSON.stringify(document)).toBe(before);
  return changed;
}

test('a comparison is flipped, has its boundary moved, and has its value changed', () => {
  const when = { path: 'data.n', operator: 'gt', value: 10 };
  expect(mutate('conditional', { when: { all: [when] } })).toEqual([
    ['flip-condition', { not: when }],
    ['move-boundary', 'gte'],
    ['change-constant', 11],
  ]);
});

test('a case is dropped, and its port is left alone', () => {
  const when = { path: 'data', operator: 'exists' };
  expect(mutate('switch-case', { cases: [{ port: 1, when }] })).toEqual([
    ['flip-condition', { not: when }],
    ['drop-case', { any: [] }],
  ]);
});

test('constants are changed in values and in templates, but not in paths or quoted text', () => {
  const fields = { n: 0.45, yes: true, text: 'a', sum: '{{add data.xs.0 2}} of 3 {{default data.x " 4 "}}' };
  expect(mutate('set-fields', { fields }).map(([, value]) => value)).toEqual([
    1.45,
    false,
    'a~',
    '{{add data.xs.0 3}} of 3 {{default data.x " 4 "}}',
  ]);
});

test("a function's comparisons and numbers are changed, but not what is in its strings, patterns or comments", () => {
  const rest = " && /<1/.test('>') && `<` // 5";
  expect(mutate('function', { code: `return data >= 1_000${rest}` })).toEqual([
    ['move-boundary', `return data > 1_000${rest}`],
    ['change-constant', `return data >= 1001${rest}`],
  ]);
});

test('a retry is removed, and a change that makes the workflow invalid gives no bundle', () => {
  expect(mutate('fail', { message: 'x' }, { retry: { attempts: 2 } })).toEqual([['remove-retry', undefined]]);
  expect(mutate('webhook-response', { body: null, status: 599 })).toEqual([['change-constant', 'invalid']]);
});
