import { catalog, check, echo, flow, judge, node, set } from '../../test/judge.js';
import { measureCoverage } from './coverage.js';

const sorter = flow(
  't>each>s s.big>sub>end s.default>boom',
  node('each', 'loop-start', { items: '{{t}}' }),
  node('s', 'switch-case', { cases: [{ port: 'big', when: check('item', 'gt', 9) }] }),
  node('sub', 'sub-workflow', { workflow: echo }),
  node('boom', 'fail', { message: 'small' }),
  node('end', 'loop-end', { start: 'each' }),
);

async function tested(workflow, ...inputs) {
  const verdicts = await Promise.all(inputs.map((inputData) => judge(workflow, { inputData })));
  return { workflow, covered: verdicts.map(({ covered }) => covered) };
}

test('what no test reached is named, and default is a branch', async () => {
  expect(measureCoverage([await tested(sorter, [10])], catalog)).toEqual({
    coverage: { nodes: { covered: 5, total: 6 }, branches: { covered: 1, total: 2 } },
    uncovered: [{ workflow: 'Draft', nodes: ['boom'], branches: ['s.default'] }],
  });
});

test.each([
  ['iterations', [[1, 10]]],
  ['tests', [[1], [10], [10]]],
])('%s add up, and a node that failed is covered', async (_what, inputs) => {
  expect(measureCoverage([await tested(sorter, ...inputs)], catalog)).toEqual({
    coverage: { nodes: { covered: 6, total: 6 }, branches: { covered: 2, total: 2 } },
    uncovered: [],
  });
});

test('several workflows add up, and a node of one does not cover its namesake in another', async () => {
  const { coverage } = measureCoverage([await tested(echo, 1), await tested(echo)], catalog);
  expect(coverage.nodes).toEqual({ covered: 2, total: 4 });
});

test('a cancelled node is not covered, and an error port is no branch', async () => {
  const workflow = flow(
    't>w t>c c.error>boom c.true>y',
    node('w', 'wait', { seconds: 9 }),
    node('c', 'conditional', { when: check('t', 'gt', 1) }),
    node('boom', 'fail', { message: 'x' }),
    set('y'),
  );
  const { covered } = await judge(workflow, { inputData: 'text' });
  expect(covered).toEqual({ nodes: ['t', 'c', 'boom'], branches: [] });
});
