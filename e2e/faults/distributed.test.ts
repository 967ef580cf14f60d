import { eventually } from '@greenroom/local-servers/testing';
import { startProvider } from '@greenroom/models/testing';
import { call, loop, node, workflow } from '../test/documents.js';
import { startReceiver } from '../test/receiver.js';
import { START_TIMEOUT_MS, startCluster } from '../test/system.js';

let cluster, api, receiver;

beforeAll(async () => {
  const env = { GREENROOM_LEASE_MS: 3_000, GREENROOM_CHUNK_SLOTS: 1, GREENROOM_EXECUTOR_CAPACITY: 2 };
  [cluster, receiver] = await Promise.all([startCluster({ replicas: { executor: 3 }, env }), startReceiver()]);
  ({ api } = cluster);
}, START_TIMEOUT_MS);

afterAll(() => Promise.all([cluster.stop(), receiver.close()]));

const range = (length) => Array.from({ length }, (_, n) => n);
const spread = (url, config, settings) =>
  api.create(
    workflow(
      [
        ...loop('each', { items: '{{t.items}}', mode: 'distributed', workers: 3, concurrency: 6, ...config }),
        call('send', `${url}?n={{item}}`),
      ],
      't>each>send>eachEnd',
      { settings },
    ),
  );
const itemsOf = (id, query = '') => api.get(`/executions/${id}/items?nodeId=each${query}`);
const counted = (id, counts) => eventually(async () => expect((await itemsOf(id)).counts).toMatchObject(counts));
const echo = ({ query }) => ({ status: query.n === '7' ? 500 : 200, body: query.n });

it('gives live counts, then results in order, and what each worker did', async () => {
  let open;
  const gate = new Promise((resolve) => (open = resolve));
  const url = receiver.on('/order', (request) => gate.then(() => echo(request)));
  const id = await api.start(await spread(url, { chunkSize: 10 }), { triggerInputs: { items: range(60) } });
  await counted(id, { total: 60, completed: 0, running: 6, pending: 54, activeWorkers: 3 });
  expect((await api.get('/executions')).total).toBe(1);
  open();

  const { status, error, output } = await api.ended(id);
  expect([status, error]).toEqual(['partial_success', 'each: 1 of 60 items failed']);
  expect(output.results.map(({ send, index }) => send?.body ?? index)).toEqual(range(60));
  const spans = new Map((await api.spans(id)).map((span) => [span.id, span]));
  const report = await itemsOf(id, '&pageSize=60');
  expect(report.counts).toEqual({
    total: 60,
    completed: 59,
    failed: 1,
    cancelled: 0,
    running: 0,
    pending: 0,
    activeWorkers: 0,
  });
  expect(report.workers).toHaveLength(3);

  for (const { worker, items, failed, itemsPerSecond } of report.workers) {
    const own = report.items.filter((item) => item.worker === worker).map(({ spanId }) => spans.get(spanId));
    const times = own.flatMap(({ start_time, end_time }) => [Date.parse(start_time), Date.parse(end_time)]);
    expect(new Set(own.map(({ span_type }) => span_type))).toEqual(new Set(['DISTRIBUTED']));
    expect([items, failed]).toEqual([own.length, own.filter((span) => span.status === 'failed').length]);
    expect(itemsPerSecond).toBeCloseTo((1_000 * items) / (Math.max(...times) - Math.min(...times)));
  }
});

it('is not starved by runs that fill every executor while they wait for their items', async () => {
  const workflowId = await spread(receiver.on('/many', echo), {}, { concurrency: 20 });
  const ids = await Promise.all(range(10).map(() => api.start(workflowId, { triggerInputs: { items: range(6) } })));
  for (const id of ids) expect((await api.ended(id)).status).toBe('completed');
});

it('stops the items in flight, and begins no other, when the run is cancelled', async () => {
  const id = await api.start(await spread(receiver.gate('/cancel').url), { triggerInputs: { items: range(50) } });
  await counted(id, { running: 6 });
  await api.post(`/executions/${id}/cancel`);
  await counted(id, { running: 0, cancelled: 6, pending: 44 });
  await eventually(() =>
    expect(receiver.callsTo('/cancel').map(({ aborted }) => aborted)).toEqual(Array(6).fill(true)),
  );
});

it("redoes a killed executor's items with the same keys, and counts each once", async () => {
  let open;
  const gate = new Promise((resolve) => (open = resolve));
  const url = receiver.on('/kill', async ({ query }) => (query.n % 20 >= 10 && (await gate), { body: query.n }));
  const id = await api.start(await spread(url, { chunkSize: 20 }), { triggerInputs: { items: range(60) } });
  await counted(id, { completed: 30, running: 6 });
  await eventually(() => expect(receiver.callsTo('/kill')).toHaveLength(36));
  await cluster.service('executor')[0].kill();
  open();

  expect((await api.ended(id)).output.results.map(({ send }) => send.body)).toEqual(range(60));
  await counted(id, { completed: 60, failed: 0, cancelled: 0 });
  expect((await itemsOf(id)).total).toBe(60);
  const calls = receiver.callsTo('/kill');
  expect(calls).toHaveLength(62);
  expect(new Set(calls.map(({ headers, query }) => `${query.n} ${headers['idempotency-key']}`)).size).toBe(60);
});

it('pays for no model or tool call twice when an executor dies in the middle of an agent loop', async () => {
  const provider = await startProvider();
  try {
    const config = { provider: 'openai-compatible', url: provider.url };
    await api.post('/connections', { name: 'models', type: 'model', config });
    const slow = receiver.gate('/slow');
    const agent = node('agent', 'react-agent', { connection: 'models', model: 'm', task: 'go' });
    const document = workflow([agent, call('quick', `${receiver.url}/quick`), call('slow', slow.url)], 't>agent');
    document.edges.push(...['quick', 'slow'].map((from) => ({ from, to: 'agent', connector: 'tools' })));
    provider.reply({ toolCalls: [{ name: 'quick' }] }, { toolCalls: [{ name: 'slow' }] }, { text: 'done' });

    const id = await api.start(await api.create(document));
    await eventually(() => expect(receiver.callsTo('/slow')).toHaveLength(1));
    const [first, ...living] = cluster.service('executor');
    await Promise.all(living.map((executor) => executor.kill()));
    slow.open();
    await first.start();

    expect(await api.ended(id)).toMatchObject({ output: { response: 'done' }, recoveries: 1, tokens: { input: 30 } });
    expect([provider.requests.length, receiver.callsTo('/quick').length]).toEqual([3, 1]);
  } finally {
    await provider.close();
  }
});
