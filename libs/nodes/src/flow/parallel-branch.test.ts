import { run, workflowOf } from '../../test/run.js';

test('gives data to every branch', async () => {
  const nodes = ['p', 'a', 'b'].map((id) => ({ id, type: 'parallel-branch' }));
  expect((await run(workflowOf(nodes, 't>p>a p>b'), { input: 0 })).output).toEqual({ a: 0, b: 0 });
});
