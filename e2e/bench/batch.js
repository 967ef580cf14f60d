// Times a batch of sealed cases through all the services, from the request to the whole report, on a new server.
// Build first; exits 1 on a wrong result or a missed target.
import assert from 'node:assert/strict';
import { availableParallelism, cpus } from 'node:os';
import { additions, chainOf, startServe } from './serve.js';

const CASES = 200;
const STEPS = 9;
const ROUNDS = 5;
const TARGET_SECONDS = 5;

const nodes = [
  { id: 'start', type: 'manual' },
  { id: 'fetch', type: 'http-request', config: { url: 'http://rates.invalid/{{data.n}}' } },
  ...additions(STEPS),
];
const workflow = chainOf('Batch', nodes);

const testCase = (n) => ({
  name: `from ${n}`,
  inputData: { n },
  mocks: { fetch: { response: { status: 200, body: { n } }, input: { url: `http://rates.invalid/${n}` }, calls: 1 } },
  assertions: [{ path: 'add4.n', operator: 'equals', value: n + 5 }],
  expectedOutput: { n: n + STEPS },
});

const { post, stop } = await startServe();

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
  await stop();
}
