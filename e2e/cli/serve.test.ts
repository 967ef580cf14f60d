import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { eventually, freePort } from '@greenroom/local-servers/testing';
import { apiClient } from '../test/api.js';
import { node, workflow } from '../test/documents.js';
import { START_TIMEOUT_MS } from '../test/system.js';

const root = fileURLToPath(new URL('../..', import.meta.url));
const bin = join(root, 'libs/cli/bin/greenroom.js');
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(DATABASE_URL|NATS_URL|GREENROOM_\w*KEY)$/.test(name)),
);
let folder, port, server;

async function startServe() {
  const child = spawn(
    process.execPath,
    [bin, 'serve', '--port', port, '--data-dir', join(folder, 'data'), '--examples', 'examples'],
    { cwd: root, env },
  );
  const exited = once(child, 'exit').then(([code]) => code);
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  await eventually(() => child.exitCode !== null || output.includes('curl '), { timeoutMs: START_TIMEOUT_MS - 10_000 });
  expect(output).toContain('curl ');
  const api = apiClient(/running at (\S+)/.exec(output)[1], /API key +(\S+)/.exec(output)[1]);
  return { api, output, stop: (signal) => (child.kill(signal), exited) };
}

function greenroom(args, key = server.api.key) {
  return new Promise((resolve) => {
    const options = { cwd: root, env: { ...env, GREENROOM_API_KEY: key } };
    execFile(process.execPath, [bin, ...args], options, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
  });
}
const remotely = (...args) => greenroom([...args, '--server', server.api.url]);

beforeAll(async () => {
  [folder, port] = [await mkdtemp(join(tmpdir(), 'greenroom-serve-')), String(await freePort())];
  server = await startServe();
}, START_TIMEOUT_MS);
afterAll(async () => {
  await server?.stop('SIGTERM');
  await rm(folder, { recursive: true });
});

test('the request that it prints runs an example, and the examples pass their tests', async () => {
  const [, url, authorization, body] = /curl (\S+) -H "Authorization: ([^"]+)".* -d '(.+)'/.exec(server.output);
  const reply = await fetch(url, {
    method: 'POST',
    headers: { authorization, 'content-type': 'application/json' },
    body,
  });
  expect(await reply.json()).toMatchObject({ totalUsd: 225 });

  const { items } = await server.api.get('/workflows');
  expect(items.length).toBeGreaterThanOrEqual(3);
  for (const { id } of items) {
    const { summary } = await server.api.post('/test-runs/batch?wait=true', { processId: id });
    expect(summary.passed).toBe(summary.total);
  }
});

test('--server gives the verdicts and coverage that the offline command gives, and stores no workflow', async () => {
  const before = await server.api.get('/workflows');
  const essence = ({ stdout }) => {
    const { summary, coverage, testRuns } = JSON.parse(stdout);
    return [
      summary,
      coverage,
      testRuns.map(({ name, status, actualOutput, execution }) => [name, status, actualOutput, execution.nodes]),
    ];
  };
  expect(essence(await remotely('test', 'examples', '--json'))).toEqual(
    essence(await greenroom(['test', 'examples', '--json'])),
  );
  expect(await server.api.get('/workflows')).toEqual(before);
});

test('run --server answers, logs and fetches files as the offline command does', async () => {
  const nodes = [
    node('ok', 'approval'),
    node('f', 'function', { code: 'console.log("said"); return 1' }),
    node('w', 'write-file', { name: 'a.txt', content: 'hi' }),
  ];
  const file = join(folder, 'a.workflow.json');
  await writeFile(file, JSON.stringify(workflow(nodes, 't>ok>f>w')));
  const { status, stdout } = await remotely(
    'run',
    file,
    '--answer',
    'ok={"approved":true}',
    '--files-dir',
    join(folder, 'out'),
  );
  expect([status, stdout]).toEqual([0, expect.stringMatching(/said[^]*✓ w [^]*Wrote .*a\.txt/)]);
  expect(await remotely('run', file)).toMatchObject({ status: 1, stderr: expect.stringContaining('--answer') });
});

test('a wrong key, or a server that is not there, is unusable and says so', async () => {
  const validate = (url, key) => greenroom(['validate', 'examples/order-quote.workflow.yaml', '--server', url], key);
  expect(await validate(server.api.url, 'wrong')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('GREENROOM_API_KEY'),
  });
  expect(await validate(`http://127.0.0.1:${await freePort()}`)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('cannot reach'),
  });
});

test(
  'after SIGKILL it starts again with its key and data, finishes a parked run, and stops cleanly on SIGTERM',
  async () => {
    const { api } = server;
    const id = await api.start(await api.create(workflow([node('ok', 'approval')], 't>ok')));
    await api.asking(id);
    const workflows = await api.get('/workflows');
    await server.stop('SIGKILL');

    server = await startServe();
    expect(await api.get('/workflows')).toEqual(workflows);
    await api.post(`/executions/${id}/answers`, { nodeId: 'ok', answer: { approved: true } });
    expect((await api.ended(id)).status).toBe('completed');
    expect(await server.stop('SIGTERM')).toBe(0);
  },
  START_TIMEOUT_MS,
);
