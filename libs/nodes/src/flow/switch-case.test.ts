import { configFaults, runNode } from '../../test/run.js';
import { switchCase } from './switch-case.js';

const over = (port, value) => ({ port, when: { path: 'data', operator: 'gt', value } });
const cases = [over('big', 10), over(404, 5), over('big', 0)];

test.each([
  [50, 'big'],
  [7, '404'],
  [1, 'big'],
  [0, 'default'],
])('sends %d through %s', async (input, port) => {
  expect(await runNode('switch-case', { cases }, { input })).toMatchObject({ port, context: { n: input } });
});

test('has each port once, and only default may go without an edge', () => {
  expect(switchCase.ports({ cases })).toEqual([{ name: 'big' }, { name: '404' }, { name: 'default', optional: true }]);
});

test('refuses error as the port of a case', () => {
  expect(configFaults('switch-case', { cases: [over('error', 1)] })).toEqual([
    'config.cases[0].port cannot be "error", which is the port for a failure',
  ]);
});

test.each([['{{data}}'], [['{{data}}']], [[over('{{data}}', 1)]]])('refuses ports that come from %j', (cases) => {
  expect(configFaults('switch-case', { cases })).toEqual([expect.stringContaining('edges cannot follow a template')]);
});
