import { once } from 'node:events';
import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encode } from '@greenroom/workflow';
import { chain, project, start } from '../../test/project.js';

const child = (output) => chain([{ id: 'out', type: 'exit', config: { output } }], 'Child');
const rows = { name: 'rows', dataset: { file: '../data/rows.csv' }, inputData: '{{row.a}}', expectedOutput: 'x' };

test('--watch reruns just the suites that a change affects, wherever their files are, and outlives a broken one', async () => {
  const folder = project({
    'flows/parent.workflow.json': chain([{ id: 'sub', type: 'sub-workflow', config: { workflow: 'Child' } }]),
    'flows/child.workflow.json': child(1),
    'flows/echo.workflow.json': chain([], 'Echo'),
    'data/rows.csv': 'a\nx\n',
    'tests/echo.test.json': { workflow: '../flows/echo.workflow.json', tests: [rows] },
    'tests/parent.test.json': { workflow: '../flows/parent.workflow.json', tests: [{ name: 'p', expectedOutput: 1 }] },
  });
  const watching = start(
    folder,
    ['test', 'tests', '--watch'],
    'process.stderr.write = (text) => process.stdout.write(text)',
  );
  let printed = '';
  watching.child.stdout.on('data', (text) => (printed += text));
  async function round() {
    while (!printed.includes('Watching')) await once(watching.child.stdout, 'data');
    const text = printed;
    printed = '';
    return { text, ran: text.match(/(?<=^tests\/)\w+(?=\.test\.json$)/gm) ?? [] };
  }
  function saved(name, content) {
    writeFileSync(join(folder, `${name}~`), typeof content === 'string' ? content : encode(content));
    renameSync(join(folder, `${name}~`), join(folder, name));
    return round();
  }
  const saying = (text, ...ran) => ({ text: expect.stringContaining(text), ran });

  expect(await round()).toEqual(saying('2 tests: 2 passed', 'echo', 'parent'));
  expect(await saved('flows/child.workflow.json', child(2))).toEqual(saying('2 tests: 1 passed, 1 failed', 'parent'));
  expect(await saved('flows/parent.workflow.json', '{')).toEqual(saying('cannot read its workflow'));
  expect(await saved('data/rows.csv', 'a\nx\nx\n')).toEqual(saying('2 tests: 2 passed', 'echo'));
  expect(await saved('flows/parent.workflow.json', child(1))).toEqual(saying('3 tests: 3 passed', 'parent'));
  const added = { workflow: '../flows/echo.workflow.json', tests: [{ name: 'new' }] };
  expect(await saved('tests/added.test.json', added)).toEqual(saying('4 tests: 4 passed', 'added'));

  watching.child.kill('SIGINT');
  expect((await watching.ended).status).toBe(0);
});
