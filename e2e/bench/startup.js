// Times `greenroom serve` from its start until /readyz answers, on a data folder that it has used before, and weighs it
// when idle. Build first; exits 1 on a missed target.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { eventually, freePort } from '@greenroom/local-servers/testing';

const GREENROOM = fileURLToPath(new URL('../../libs/cli/bin/greenroom.js', import.meta.url));
const ROUNDS = 5;
const IDLE_SECONDS = 3;
const TARGETS = [
  { label: 'Ready', unit: 's', target: 5 },
  { label: `Resident memory after ${IDLE_SECONDS} idle seconds`, unit: 'MB', target: 300 },
];

const folder = mkdtempSync(join(tmpdir(), 'greenroom-bench-'));

async function measure() {
  const { PATH, HOME } = process.env;
  const port = await freePort();
  const start = performance.now();
  const child = spawn(process.execPath, [GREENROOM, 'serve', '--port', port, '--data-dir', folder], {
    env: { PATH, HOME },
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  const exited = once(child, 'exit');
  try {
    await eventually(async () => (await fetch(`http://127.0.0.1:${port}/readyz`)).ok, { timeoutMs: 120_000 });
    const s = (performance.now() - start) / 1_000;
    await sleep(IDLE_SECONDS * 1_000);
    const kibibytes = Number(execFileSync('ps', ['-o', 'rss=', '-p', child.pid], { encoding: 'utf8' }));
    return { s, MB: (kibibytes * 1_024) / 1e6 };
  } finally {
    child.kill();
    await exited;
  }
}

try {
  console.log(
    `Node ${process.version}, ${availableParallelism()} × ${cpus()[0]?.model}; the median of ${ROUNDS} starts`,
  );
  console.log(`The first start, which makes the database: ${(await measure()).s.toFixed(1)} s`);
  const rounds = [];
  while (rounds.length < ROUNDS) rounds.push(await measure());
  for (const { label, unit, target } of TARGETS) {
    const values = rounds.map((round) => round[unit]).sort((a, b) => a - b);
    const [least, median, most] = [0, ROUNDS >> 1, -1].map((at) => values.at(at).toPrecision(3));
    const met = values[ROUNDS >> 1] <= target;
    if (!met) process.exitCode = 1;
    console.log(
      `${label}: ${median} ${unit} (${least} to ${most}); target ${target} ${unit} ${met ? 'met' : 'MISSED'}`,
    );
  }
} finally {
  rmSync(folder, { recursive: true });
}
