import { chain, greenroom, project } from '../../test/project.js';

const fork = (settings) => ({
  ...chain([{ id: 'c', type: 'conditional', config: { when: { path: 'data.a', operator: 'exists' } } }], 'Fork'),
  settings,
});
const tests = (workflow) => ({ workflow, tests: [{ name: 'one' }] });

test('--min-coverage holds the nodes and the branches to it, and says which is short', async () => {
  const folder = project({ 'a.workflow.json': fork(), 'a.test.json': tests('a.workflow.json') });
  expect((await greenroom(folder, 'test', '--min-coverage', '50')).status).toBe(0);
  expect(await greenroom(folder, 'test', '--min-coverage', '50.1', '--json')).toMatchObject({
    status: 1,
    stderr: 'Only 1 of 2 branches are covered (50%), below the floor of 50.1%.\n',
  });
});

test('--gate fails a workflow below its own floor, one with no test, and one that passes only unsealed', async () => {
  const call = { id: 'call', type: 'sql', config: { connection: 'db', query: 'select 1' } };
  const folder = project({
    'a.workflow.json': fork({ deployGate: { minCoverage: 100 } }),
    'a.test.json': tests('a.workflow.json'),
    'b.workflow.json': { ...chain([], 'Untested'), settings: { deployGate: true } },
    'c.workflow.json': { ...chain([call], 'Calls'), settings: { deployGate: true } },
    'c.test.json': tests('c.workflow.json'),
  });
  const { status, stdout, stderr } = await greenroom(folder, 'test', '--gate');
  expect(status).toBe(1);
  expect(stdout).toContain('not mocked');
  expect(stderr).toMatch(/^a.workflow.json:1:\d+: deploy gate: 1 of 2 branches/m);
  expect(stderr).toMatch(/^b.workflow.json:1:\d+: deploy gate: it has no enabled test case/m);
  expect(stderr).toMatch(/^c.workflow.json:1:\d+: deploy gate: 1 of 1 tests did not pass/m);
  expect((await greenroom(folder, 'test', '--gate', 'a.test.json')).status).toBe(1);
});
