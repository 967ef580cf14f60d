// Times `greenroom test` from start to exit, on YAML files. Build first; exits 1 on a wrong result or a missed target.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const GREENROOM = fileURLToPath(new URL('../../libs/cli/bin/greenroom.js', import.meta.url));
const STEPS = 10;
const ROUNDS = 5;
const BENCHMARKS = [
  { cases: 1, targetSeconds: 0.7 },
  { cases: 1_000, targetSeconds: 3 },
];

const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n');

const workflow = `name: Chain
nodes:
  - { id: n0, type: manual }
${lines(STEPS, (at) => `  - { id: n${at + 1}, type: set-fields, config: { fields: { n: '{{add data.n 1}}' } } }`)}
edges:
${lines(STEPS, (at) => `  - { from: n${at}, to: n${at + 1} }`)}
`;

const testCase = (n) => `  - name: from ${n}
    inputData: { n: ${n} }
    assertions:
      - { path: n5.n, operator: equals, value: ${n + 5} }
    expectedOutput: { n: ${n + STEPS} }`;

function secondsFor(file, cases) {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, [GREENROOM, 'test', file, '--json'], {
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  const seconds = (performance.now() - start) / 1_000;

  assert.equal(status, 0, stderr);
  const { testRuns, coverage } = JSON.parse(stdout);
  assert.deepEqual(
    testRuns.map(({ status, execution }) => [status, execution.output.n]),
    Array.from({ length: cases }, (_, n) => ['passed', n + STEPS]),
  );
  assert.deepEqual(coverage.nodes, { covered: STEPS + 1, total: STEPS + 1 });
  return seconds;
}

const folder = mkdtempSync(join(tmpdir(), 'greenroom-bench-'));
try {
  console.log(
    `Node ${process.version}, ${availableParallelism()} × ${cpus()[0]?.model}; the median of ${ROUNDS} rounds`,
  );
  writeFileSync(join(folder, 'chain.workflow.yaml'), workflow);
  for (const { cases, targetSeconds } of BENCHMARKS) {
    const file = join(folder, `${cases}.test.yaml`);
    writeFileSync(file, `workflow: ./chain.workflow.yaml\ntests:\n${lines(cases, testCase)}\n`);
    const times = Array.from({ length: ROUNDS }, () => secondsFor(file, cases)).sort((a, b) => a - b);
    const median = times[ROUNDS >> 1];
    const met = median <= targetSeconds;
    if (!met) process.exitCode = 1;
    console.log(
      `${cases} × ${STEPS} set-fields nodes: ${median.toFixed(2)} s (${times[0].toFixed(2)} to ${times.at(-1).toFixed(2)}); ` +
        `target ${targetSeconds} s ${met ? 'met' : 'MISSED'}`,
    );
  }
} finally {
  rmSync(folder, { recursive: true });
}
