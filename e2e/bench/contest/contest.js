import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { startPostgres } from '@greenroom/local-servers';
import { eventually } from '@greenroom/local-servers/testing';
import pg from 'pg';
import { Pool } from 'undici';

const SECONDS = Number(process.env.BENCH_SECONDS ?? 10);
const REQUEST = { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{"n":0}' };
const ANSWER = '{"n":10}';

export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];

/**
 * Measures the contenders that the command line names, or all, one after another and each on a new PostgreSQL.
 * A contender's `start` gives the address to load, `stop`, `isSettled` and `countStored`, and may give `watch`, which adds
 * figures of its own to a phase.
 */
export async function contest(title, contenders) {
  const results = {};
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(contenders))
    results[name] = await measure(contenders[name]);
  console.log(`${title} on ${availableParallelism()} cores, Node ${process.version}, ${SECONDS} s a phase`);
  console.table(results);
  return results;
}

/** Prints a figure beside its target, and fails the script if it is missed. One that was not measured is left out. */
export function judge(name, figure, { atLeast = -Infinity, atMost = Infinity }) {
  if (figure === undefined || Number.isNaN(figure)) return;
  const met = figure >= atLeast && figure <= atMost;
  const target = atMost === Infinity ? `at least ${atLeast}` : `at most ${atMost}`;
  console.log(`${name}: ${figure.toFixed(2)} (${target}: ${met ? 'met' : 'MISSED'})`);
  if (!met) process.exitCode = 1;
}

async function measure(start) {
  const folder = await mkdtemp(join(tmpdir(), 'greenroom-bench-'));
  const postgres = await startPostgres(join(folder, 'postgres'));
  const database = new pg.Client(postgres.url);
  const query = async (text, values) => (await database.query(text, values)).rows;
  const count = async (text) => Number((await query(text))[0].count);
  const adder = await startAdder();
  let server;
  try {
    await database.connect();
    server = await start({ databaseUrl: postgres.url, folder, adderUrl: adder.url, query, count });
    await eventually(async () => (await (await fetch(server.url, REQUEST)).text()) === ANSWER, { timeoutMs: 240_000 });
    const [warmUp, one] = [await load(server, 16), await load(server, 1)];
    const watcher = server.watch?.();
    const many = await load(server, 16, watcher?.answered);
    const own = await watcher?.figures();

    const [answered, stored] = [1 + warmUp.runs + one.runs + many.runs, await server.countStored()];
    if (stored < answered) throw new Error(`${answered} runs were answered, but only ${stored} are stored whole`);
    return {
      '16 clients, runs/s': many.runsPerSecond,
      '16 clients, p99 ms': many.p99,
      '1 client, p50 ms': one.p50,
      'runs stored': stored,
      ...own,
    };
  } finally {
    await server?.stop();
    adder.close();
    await database.end();
    await postgres.stop();
    await rm(folder, { recursive: true });
  }
}

/** The clock stops when the last run is stored. */
async function load({ url, isSettled }, clients, onAnswer) {
  const { origin, pathname: path } = new URL(url);
  const pool = new Pool(origin, { connections: clients });
  const latencies = [];
  const start = performance.now();
  async function client() {
    for (let sent = start; sent - start < SECONDS * 1000; sent = performance.now()) {
      const { body, headers } = await pool.request({ path, ...REQUEST });
      const answer = await body.text();
      if (answer !== ANSWER) throw new Error(`wrong answer: ${answer}`);
      latencies.push(performance.now() - sent);
      onAnswer?.(headers);
    }
  }
  await Promise.all(Array.from({ length: clients }, client));
  await eventually(isSettled, { timeoutMs: 60_000, intervalMs: 10 });
  const seconds = (performance.now() - start) / 1000;
  await pool.close();
  const [p50, p99] = [0.5, 0.99].map((share) => Number(percentile(latencies, share).toFixed(1)));
  return { runs: latencies.length, runsPerSecond: Number((latencies.length / seconds).toFixed(1)), p50, p99 };
}

/** Answers `/N` with `{"n": N + 1}`. */
async function startAdder() {
  const server = createServer((request, response) => {
    response.setHeader('content-type', 'application/json').end(`{"n":${Number(request.url.slice(1)) + 1}}`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, close: () => server.close().closeAllConnections() };
}
