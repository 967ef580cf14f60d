import { configFaults, runNode, workflowOf } from '../../test/run.js';

const workflow = workflowOf([{ id: 'out', type: 'exit', config: { output: { got: '{{data}}' } } }]);

test.each([
  [{}, 1],
  [{ input: null }, null],
  [{ input: ['{{data}}'] }, [1]],
])('with %j the child gets %j, and renders its own templates', async (config, got) => {
  expect((await runNode('sub-workflow', { workflow, ...config }, { input: 1 })).output).toEqual({ got });
});

test('needs a name or a document', () => {
  expect(configFaults('sub-workflow', { workflow: 1 })).toEqual(['config.workflow must be a name or a whole workflow']);
  expect(configFaults('sub-workflow', {})).toEqual(['config.workflow is required']);
});
