import { run, workflowOf } from '../../test/run.js';

test('gives the run its output, and stops no other branch', async () => {
  const nodes = [
    { id: 'out', type: 'exit', config: { output: false } },
    { id: 'later', type: 'wait', config: { seconds: 5 } },
  ];
  expect(await run(workflowOf(nodes, 't>out t>later'))).toMatchObject({
    output: false,
    nodes: { later: { status: 'completed' } },
  });
});
