// chain10: a webhook, ten steps that each add 1, and the response, with every step stored. Greenroom beside DBOS, each
// on a new PostgreSQL with fsync on. Every answer is checked, and the clock stops when the last trace is stored.
//   node e2e/bench/chain10.js [greenroom] [dbos]      BENCH_SECONDS sets the length of each phase (10)
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { startPostgres } from '@greenroom/local-servers';
import { eventually, freePort } from '@greenroom/local-servers/testing';
import pg from 'pg';
import { Pool } from 'undici';
import { additions, chainOf, startServe } from './serve.js';

const SECONDS = Number(process.env.BENCH_SECONDS ?? 10);
const DBOS_PACKAGE = '@dbos-inc/dbos-sdk@5.3.0';
const pathTo = (file) => fileURLToPath(new URL(file, import.meta.url));

/** `start` gives the address to load, and a way to stop. `stored` counts the runs that are stored with all their steps. */
const contenders = {
  greenroom: {
    async start(databaseUrl) {
      const server = await startServe({ DATABASE_URL: databaseUrl });
      const [hook, reply] = [
        { id: 'hook', type: 'webhook', config: { auth: 'none' } },
        { id: 'reply', type: 'webhook-response', config: { body: '{{data}}' } },
      ];
      const { id } = await server.post(
        '/workflows',
        chainOf('chain10', [hook, ...additions(10), reply], { concurrency: 16 }),
      );
      await server.post(`/workflows/${id}/deploy`);
      return { ...server, path: `/api/v1/webhooks/${id}` };
    },
    unstored: 'select count(*) from scheduler.active',
    stored: `select count(*) from (select from traces.spans where status = 'completed' group by execution_id having count(*) = 13) runs`,
  },
  dbos: {
    async start(databaseUrl, folder) {
      const port = await freePort();
      execFileSync('npm', ['install', '--prefix', folder, '--ignore-scripts', '--loglevel=error', DBOS_PACKAGE], {
        stdio: ['ignore', 'ignore', 'inherit'],
      });
      const own = { ...process.env, DATABASE_URL: databaseUrl, PORT: port, NODE_PATH: join(folder, 'node_modules') };
      const child = spawn(process.execPath, [pathTo('dbos-chain10.cjs')], {
        env: own,
        stdio: ['ignore', 'ignore', 'inherit'],
      });
      await eventually(async () => (await fetch(`http://127.0.0.1:${port}/`, { method: 'POST', body: '{"n":0}' })).ok, {
        timeoutMs: 60_000,
      });
      return { url: `http://127.0.0.1:${port}`, path: '/', stop: () => child.kill() && once(child, 'exit') };
    },
    unstored: 'select 0 as count',
    stored:
      'select count(*) from (select from dbos.operation_outputs group by workflow_uuid having count(*) = 10) runs',
  },
};

async function load({ url, path, isStored }, clients) {
  const pool = new Pool(url, { connections: clients });
  const latencies = [];
  const start = performance.now();
  async function client() {
    for (let sent = start; sent - start < SECONDS * 1000; sent = performance.now()) {
      const { body } = await pool.request({
        path,
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: '{"n":0}',
      });
      const answer = await body.text();
      if (answer !== '{"n":10}') throw new Error(`wrong answer: ${answer}`);
      latencies.push(performance.now() - sent);
    }
  }
  await Promise.all(Array.from({ length: clients }, client));
  await eventually(isStored, { timeoutMs: 60_000, intervalMs: 10 });
  const seconds = (performance.now() - start) / 1000;
  await pool.close();
  latencies.sort((a, b) => a - b);
  const percentile = (share) => Number(latencies[Math.ceil(share * latencies.length) - 1].toFixed(1));
  return {
    runs: latencies.length,
    runsPerSecond: Math.round(latencies.length / seconds),
    p50: percentile(0.5),
    p99: percentile(0.99),
  };
}

async function measure({ start, unstored, stored }) {
  const folder = await mkdtemp(join(tmpdir(), 'greenroom-bench-'));
  const postgres = await startPostgres(join(folder, 'postgres'));
  const database = new pg.Client(postgres.url);
  const count = async (query) => Number((await database.query(query)).rows[0].count);
  let server;
  try {
    await database.connect();
    server = await start(postgres.url, folder);
    const target = { ...server, isStored: async () => (await count(unstored)) === 0 };
    const [warmUp, one, many] = [await load(target, 16), await load(target, 1), await load(target, 16)];
    const [answered, whole] = [warmUp.runs + one.runs + many.runs, await count(stored)];
    if (whole < answered) throw new Error(`${answered} runs were answered, but only ${whole} are stored whole`);
    return {
      '16 clients, runs/s': many.runsPerSecond,
      '16 clients, p99 ms': many.p99,
      '1 client, p50 ms': one.p50,
      'runs stored': whole,
    };
  } finally {
    await server?.stop();
    await database.end();
    await postgres.stop();
    await rm(folder, { recursive: true });
  }
}

const results = {};
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(contenders))
  results[name] = await measure(contenders[name]);
console.log(
  `chain10 on ${availableParallelism()} cores, Node ${process.version}, ${SECONDS} s a phase after as long a warm-up`,
);
console.table(results);
