import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { encode } from '@greenroom/workflow';
import { chain, greenroom, project, start } from '../../test/project.js';

test('a run is added to its test file, passes without the outside, and fails once the request changes', async () => {
  const server = createServer((_request, response) => response.end('thanks'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const order = (factor) =>
    chain([
      { id: 'read', type: 'read-csv', config: { file: '{{data.sheet}}', numbers: ['kg'] } },
      { id: 'ask', type: 'approval' },
      {
        id: 'send',
        type: 'http-request',
        config: { url: `http://127.0.0.1:${port}`, body: `{{mul read.rows.0.kg ${factor}}}` },
      },
    ]);
  const { port } = server.address();
  const written = '# By hand\nworkflow: ./a.workflow.json\ntests:\n  - { name: old, disabled: true } # later\n';
  const folder = project({ 'a.workflow.json': order(2), 'a.test.yml': written, 'rows.csv': 'kg\n4\n' });
  const options = ['--file', 'sheet=rows.csv', '--answer', 'ask={"approved":true}', '--name', 'one order'];
  const recorded = await greenroom(folder, 'record', 'a.workflow.json', ...options);
  server.closeAllConnections();
  server.close();

  expect(recorded).toMatchObject({ status: 0, stdout: expect.stringContaining('"one order" in a.test.yml') });
  expect(readFileSync(join(folder, 'a.test.yml'), 'utf8').startsWith(`${written}  - name: one order\n`)).toBe(true);
  expect((await greenroom(folder, 'test')).status).toBe(0);
  writeFileSync(join(folder, 'a.workflow.json'), encode(order(3)));
  expect(await greenroom(folder, 'test')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('expected 8, got 12'),
  });
});

test('nothing is written for a run that was cancelled, or to the test file of another workflow', async () => {
  const folder = project({
    'a.workflow.json': chain([{ id: 'ask', type: 'approval' }]),
    'b.test.yaml': 'workflow: b.yaml\ntests: []\n',
  });
  const [cancelled, other] = await Promise.all([
    greenroom(folder, 'record', 'a.workflow.json'),
    greenroom(folder, 'record', 'a.workflow.json', '--to', 'b.test.yaml'),
  ]);
  expect(cancelled).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('cannot be recorded: it was cancelled'),
  });
  expect(other).toMatchObject({ status: 2, stderr: expect.stringContaining('b.test.yaml tests b.yaml') });
  expect(existsSync(join(folder, 'a.test.yaml'))).toBe(false);
});

test('two saved runs are compared', async () => {
  const folder = project({
    'a.workflow.json': chain([{ id: 'twice', type: 'set-fields', config: { fields: { n: '{{mul data 2}}' } } }]),
  });
  for (const n of ['1', '2'])
    writeFileSync(
      join(folder, `${n}.json`),
      (await greenroom(folder, 'run', 'a.workflow.json', '--input', n, '--json')).stdout,
    );
  const { status, stdout } = await greenroom(folder, 'compare', '1.json', '2.json');
  expect([status, stdout]).toEqual([
    1,
    expect.stringContaining('First at t\n  output: 1 → 2\ntwice\n  output.n: 2 → 4\n'),
  ]);
});

test('a case that is past the limits of YAML goes into a new JSON file', async () => {
  const lowered = 'process.env.GREENROOM_MAX_VALUE_MIB = 1';
  const folder = project({
    'a.workflow.json': chain([{ id: 'done', type: 'exit', config: { output: 'done' } }]),
    'input.json': { text: 'é'.repeat(600_000) },
  });
  const recorded = await start(folder, ['record', 'a.workflow.json', '--input', '@input.json'], lowered).ended;
  expect(recorded).toMatchObject({ status: 0, stdout: expect.stringContaining('in a.test.json') });
  expect(await start(folder, ['test'], lowered).ended).toMatchObject({ status: 0 });
});

test('a recording never leaves a test file too large to be read', async () => {
  const lowered = 'process.env.GREENROOM_MAX_VALUE_MIB = 1';
  const folder = project({
    'a.workflow.json': chain([{ id: 'done', type: 'exit', config: { output: 'done' } }]),
    'text.json': { text: 'x'.repeat(600_000) },
  });
  const record = (...more) => start(folder, ['record', 'a.workflow.json', '--input', ...more], lowered).ended;
  const refused = { status: 2, stderr: expect.stringContaining('GREENROOM_MAX_VALUE_MIB') };
  expect(await record('@text.json')).toMatchObject({ status: 0 });
  expect(await record('@text.json', '--name', 'again')).toMatchObject(refused);
  expect(await start(folder, ['test'], lowered).ended).toMatchObject({ status: 0 });
});
