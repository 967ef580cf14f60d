import { chain, greenroom, project } from '../../test/project.js';

const call = (name) => ({ id: 'sub', type: 'sub-workflow', config: { workflow: name } });

test('each problem has its file, line and column, and the status is 1', async () => {
  const text = 'name: A\nnodes:\n  - { id: t, type: manual }\nedges:\n  - { from: t, to: ghost }\ncolour: red\n';
  const { status, stdout } = await greenroom(project({ 'a.workflow.yaml': text }), 'validate', 'a.workflow.yaml');
  expect(stdout).toMatch(/^a.workflow.yaml:6:1: error: unknown key "colour" \[invalid_document\]$/m);
  expect(stdout).toMatch(/^a.workflow.yaml:5:\d+: error: .*ghost.* \[unknown_node\]$/m);
  expect(status).toBe(1);
});

test('a sub-workflow is found among the siblings, whatever is wrong with the others', async () => {
  const folder = project({
    'a.workflow.json': chain([call('Child')]),
    'b.WORKFLOW.YML': chain([], 'Child'),
    'broken.workflow.yaml': '[',
    'lost.workflow.json': chain([call('Nobody')]),
  });
  const found = await greenroom(folder, 'validate', 'a.workflow.json', '--json');
  expect([found.status, found.json()]).toEqual([0, { valid: true, problems: [] }]);
  const lost = await greenroom(folder, 'validate', 'lost.workflow.json');
  expect(lost.stdout).toMatch(/no workflow is named "Nobody".*\nbroken.workflow.yaml:1:2: /);
});

test.each([
  [['validate', 'gone.yaml', '--json'], 'gone.yaml: no such file or directory\n'],
  [['validate', 'a.json', '--json'], 'a.json:1:2: expected "}"\n'],
  [['validate', 'a.json', '--\x1b[2J'], "error: unknown option '--\\u001b[2J'\n(add --help to see the usage)\n"],
])('%j is unusable, and says only why', async (args, stderr) => {
  expect(await greenroom(project({ 'a.json': '{' }), ...args)).toMatchObject({ status: 2, stdout: '', stderr });
});
