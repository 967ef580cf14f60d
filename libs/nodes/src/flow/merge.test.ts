import { run, workflowOf } from '../../test/run.js';

const nodes = [
  { id: 'c', type: 'conditional', config: { when: { path: 'data', operator: 'equals', value: true } } },
  { id: 'a', type: 'set-fields', config: { fields: { v: 1 } } },
  { id: 'm', type: 'merge' },
];

test.each([
  [true, { t: true, a: { v: 1 } }],
  [false, { t: false }],
])('keys what was delivered by node id (%s)', async (input, output) => {
  expect((await run(workflowOf(nodes, 't>c c.true>a>m t>m'), { input })).output).toEqual(output);
});
