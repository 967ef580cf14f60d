// Times a batch of sealed cases through all the services, from the request to the whole report, on a new server.
// Build first; exits 1 on a wrong result or a missed target.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { eventually, freePort } from '@greenroom/local-servers/testing';

const GREENROOM = fileURLToPath(new URL('../../libs/cli/bin/greenroom.js', import.meta.url));
const CASES = 200;
const STEPS = 9;
const ROUNDS = 5;
const TARGET_SECONDS = 5;

const nodes = [
  { id: 'start', type: 'manual' },
  { id: 'fetch', type: 'http-request', config: { url: 'http://rates.invalid/{{data.n}}' } },
  ...Array.from({ length: STEPS }, (_, at) => ({
    id: `add${at}`,
    type: 'set-fields',
    config: { fields: { n: `{{add data${at === 0 ? '.body' : ''}.n 1}}` } },
  })),
];
const workflow = { name: 'Batch', nodes, edges: nodes.slice(1).map(({ id }, at) => ({ from: nodes[at].id, to: id })) };

const testCase = (n) => ({
  name: `from ${n}`,
  inputData: { n },
  mocks: { fetch: { response: { status: 200, body: { n } }, input: { url: `http://rates.invalid/${n}` }, calls: 1 } },
  assertions: [{ path: 'add4.n', operator: 'equals', value: n + 5 }],
  expectedOutput: { n: n + STEPS },
});

const [folder, port] = await Promise.all([mkdtemp(join(tmpdir(), 'greenroom-bench-')), freePort()]);
const key = randomBytes(16).toString('hex');
const server = spawn(process.execPath, [GREENROOM, 'serve', '--port', port, '--data-dir', join(folder, 'data')], {
  env: { PATH: process.env.PATH, HOME: process.env.HOME, GREENROOM_ADMIN_KEY: key },
  stdio: ['ignore', 'ignore', 'inherit'],
});

async function post(path, body) {
  const request = { method: 'POST', headers: { authorization: `Bearer ${key}` }, body: JSON.stringify(body) };
  const response = await fetch(`http://127.0.0.1:${port}/api/v1${path}`, request);
  assert.ok(response.ok, `${path} gave ${response.status}`);
  return response.json();
}

async function secondsFor(processId) {
  const start = performance.now();
  const { testRuns, coverage } = await post('/test-runs/batch?wait=true', { processId });
  const seconds = (performance.now() - start) / 1_000;
  assert.deepEqual(
    testRuns.map(({ status, execution }) => [status, execution.output.n]),
    Array.from({ length: CASES }, (_, n) => ['passed', n + STEPS]),
  );
  assert.deepEqual(coverage.nodes, { covered: nodes.length, total: nodes.length });
  return seconds;
}

try {
  await eventually(async () => (await fetch(`http://127.0.0.1:${port}/readyz`)).ok, { timeoutMs: 90_000 });
  const { id } = await post('/workflows', workflow);
  for (let n = 0; n < CASES; n += 1) await post(`/test-cases/by-process/${id}`, testCase(n));
  const times = [];
  for (let round = 0; round < ROUNDS; round += 1) times.push(await secondsFor(id));

  const met = Math.max(...times) <= TARGET_SECONDS;
  if (!met) process.exitCode = 1;
  console.log(`Node ${process.version}, ${availableParallelism()} × ${cpus()[0]?.model}; the first round is cold`);
  console.log(
    `${CASES} cases × a trigger and ${STEPS + 1} nodes: ${times.map((time) => time.toFixed(2)).join(', ')} s; ` +
      `target ${TARGET_SECONDS} s for each ${met ? 'met' : 'MISSED'}`,
  );
} finally {
  if (server.kill()) await once(server, 'exit');
  await rm(folder, { recursive: true });
}
