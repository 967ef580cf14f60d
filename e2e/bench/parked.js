// What 10,000 parked runs, or RUNS, cost an idle installation whose services are separate processes. Linux only.
// Build first; exits 1 if they cost the executor memory, cost CPU time, or are read while nothing happens.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdir, mkdtemp, readdir, readFile, rm } from 'node:fs/promises';
import { get } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { startLocalServers } from '@greenroom/local-servers';
import { eventually, withPostgres } from '@greenroom/local-servers/testing';
import { chainOf } from './serve.js';
import { startServices } from './services.js';

const RUNS = Number(process.env.RUNS ?? 10_000);
/** Together a little over a minute, to take in the chores that come once in each. */
const [WINDOWS, WINDOW_MS] = [7, 9_000];
const [WARM_UP, SAMPLE] = [Math.min(RUNS, 1_000), Math.min(RUNS, 100)];
/** Long enough for V8 to tidy up after the load, and for PostgreSQL to report what it read. */
const SETTLING_MS = 20_000;
/** What counts as nothing. The runs' own data would be ten times this memory. */
const NOISE = { heapBytes: 1_000_000, percentOfCore: 1 };
const MS_PER_TICK = 10;

const folder = await mkdtemp(join(tmpdir(), 'greenroom-bench-'));
const probes = join(folder, 'probes');
const servers = await startLocalServers({ dataDir: folder, env: { PATH: process.env.PATH, HOME: process.env.HOME } });
await mkdir(probes);
const server = await startServices({
  DATABASE_URL: servers.databaseUrl,
  NATS_URL: servers.natsUrl,
  NODE_OPTIONS: `--import=${new URL(`probe.js?folder=${encodeURIComponent(probes)}`, import.meta.url)}`,
});

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

async function probe(service, path) {
  const [response] = await once(get({ socketPath: join(probes, service), path, agent: false }), 'response');
  return Number(await text(response));
}

/** Of the parent of a backend, and of all its children, living or not. */
async function postgresMs(backend) {
  const statOf = async (pid) => {
    const fields = (await readFile(`/proc/${pid}/stat`, 'utf8').catch(() => ') ')).split(') ').at(-1).split(' ');
    return { pid, parent: fields[1], ticks: sum(fields.slice(11, 15).map(Number)) };
  };
  const { parent } = await statOf(backend);
  const children = (await readFile(`/proc/${parent}/task/${parent}/children`, 'utf8')).trim().split(' ');
  return MS_PER_TICK * sum((await Promise.all([parent, ...children].map(statOf))).map(({ ticks }) => ticks));
}

async function measureIdle(database, parked) {
  const one = async (query) => Number(Object.values((await database.query(query)).rows[0])[0]);
  const states = `select count(*) from scheduler.active where state`;
  const isIdle = async () =>
    (await one(`${states} <> 'parked'`)) === 0 && (await one(`${states} = 'parked'`)) === parked;
  await eventually(isIdle, { timeoutMs: 600_000, intervalMs: 250 });
  // Autovacuum would do this once, and might choose the window for it.
  await database.query('vacuum analyze');
  await database.query('checkpoint');
  await sleep(SETTLING_MS);

  const totals = async () => ({
    rows: await one(`select (select sum(seq_tup_read) from pg_stat_user_tables)
      + (select sum(idx_tup_read) from pg_stat_user_indexes)`),
    services: sum(await Promise.all((await readdir(probes)).map((service) => probe(service, '/cpu')))),
    postgres: await postgresMs(database.processID),
  });
  const readings = [await totals()];
  while (readings.length <= WINDOWS) readings.push(await sleep(WINDOW_MS).then(totals));
  // The median, since a process collects its garbage now and then, whatever is parked.
  const [services, postgres] = ['services', 'postgres'].map((key) => {
    const used = readings.slice(1).map((reading, at) => reading[key] - readings[at][key]);
    return (100 * used.sort((a, b) => a - b)[Math.floor(WINDOWS / 2)]) / WINDOW_MS;
  });
  const [rows, heap] = [readings.at(-1).rows - readings[0].rows, await probe('executor', '/heap')];
  console.log(
    `${parked} parked: executor heap ${(heap / 1e6).toFixed(2)} MB; idle, the services used ` +
      `${services.toFixed(2)}% of a core, and PostgreSQL ${postgres.toFixed(2)}%, reading ${rows} rows`,
  );
  return { heap, cpu: services + postgres, rows };
}

/** Calls `act` with each number below `count`, 16 at a time. */
async function inParallel(count, act) {
  const [results, queue] = [[], Array(count).keys()];
  await Promise.all(
    Array.from({ length: 16 }, async () => {
      for (const at of queue) results[at] = await act(at);
    }),
  );
  return results;
}

async function measure(database) {
  const nodes = [
    { id: 'start', type: 'manual' },
    { id: 'signoff', type: 'approval', timeoutSeconds: 86_400 },
    { id: 'done', type: 'exit', config: { output: '{{start.n}}' } },
  ];
  const { id: workflow } = await server.post('/workflows', chainOf('Parked', nodes, { concurrency: 16 }));
  await server.post(`/workflows/${workflow}/deploy`);

  const start = async (n) => {
    const triggerInputs = { n, text: String(n).padEnd(1_000, '.') };
    return (await server.post(`/workflows/${workflow}/execute`, { triggerInputs })).id;
  };
  async function finish(id, n) {
    const until = (holds) =>
      eventually(async () => holds(await server.get(`/executions/${id}`)), { timeoutMs: 60_000 });
    await until(({ waits }) => waits.length > 0);
    await server.post(`/executions/${id}/answers`, { nodeId: 'signoff', answer: { approved: true } });
    await until(({ status, output }) => assert.deepEqual([status, output], ['completed', n]));
  }

  await inParallel(WARM_UP, async (n) => finish(await start(n), n));
  const none = await measureIdle(database, 0);
  const ids = await inParallel(RUNS, start);
  const many = await measureIdle(database, RUNS);
  const spread = (at) => Math.floor((at * RUNS) / SAMPLE);
  await inParallel(SAMPLE, (at) => finish(ids[spread(at)], spread(at)));

  const [heap, cpu, rows] = ['heap', 'cpu', 'rows'].map((key) => many[key] - none[key]);
  console.log(
    `added: ${(heap / 1e6).toFixed(2)} MB (at most ${NOISE.heapBytes / 1e6}), ${cpu.toFixed(2)}% of a core ` +
      `(at most ${NOISE.percentOfCore}), ${rows} rows read (less than one scan); ${SAMPLE} answered runs finished`,
  );
  process.exitCode = heap > NOISE.heapBytes || cpu > NOISE.percentOfCore || rows >= RUNS ? 1 : 0;
}

try {
  await withPostgres(servers.databaseUrl, measure);
} finally {
  await server.stop();
  await servers.stop();
  await rm(folder, { recursive: true });
}
