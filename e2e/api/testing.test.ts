import { eventually } from '@greenroom/local-servers/testing';
import { call, node, set, workflow } from '../test/documents.js';
import { startReceiver } from '../test/receiver.js';
import { START_TIMEOUT_MS, startServer } from '../test/system.js';

let system, api, receiver;
beforeAll(async () => {
  receiver = await startReceiver();
  ({ api } = system = await startServer());
}, START_TIMEOUT_MS);
afterEach(() => expect(system.complaints()).toEqual([]));
afterAll(() => Promise.all([system?.stop(), receiver.close()]));

const sizing = (limit = 10) =>
  workflow(
    [
      node('c', 'conditional', { when: { path: 'data.n', operator: 'gt', value: limit } }),
      set('big', { size: 'big' }),
      set('small', { size: 'small' }),
    ],
    't>c c.true>big c.false>small',
  );
const expecting = (n, size, more) => ({ name: `${n} is ${size}`, inputData: { n }, expectedOutput: { size }, ...more });

async function suite(document, ...cases) {
  const processId = await api.create(document);
  const ids = [];
  for (const testCase of cases) ids.push((await api.post(`/test-cases/by-process/${processId}`, testCase)).id);
  return { processId, ids };
}
const batch = (body) => api.post('/test-runs/batch?wait=true', body);

describe('cases', () => {
  test('a case is listed, replaced, changed and deleted', async () => {
    const { processId, ids } = await suite(sizing(), expecting(1, 'small', { description: 'nul \u0000' }));
    const path = `/test-cases/${ids[0]}`;
    expect(await api.get(`/test-cases/by-process/${processId}`)).toMatchObject({
      total: 1,
      items: [{ processId, description: 'nul \u0000', lastRun: null }],
    });
    expect(await api.put(path, { ...(await api.get(path)), description: undefined })).not.toHaveProperty('description');
    expect((await api.send('PATCH', path, { disabled: true })).body).toMatchObject({
      disabled: true,
      inputData: { n: 1 },
    });
    await api.delete(path);
    expect((await api.send('GET', path)).status).toBe(404);
  });

  test('a misspelt key is refused, and so is an unknown workflow', async () => {
    const { processId } = await suite(sizing());
    const refused = await api.send('POST', `/test-cases/by-process/${processId}`, { name: 'x', asertions: [] });
    expect(refused).toMatchObject({ status: 400, body: { detail: expect.stringContaining('asertions') } });
    expect((await api.send('POST', '/test-cases/by-process/nope', { name: 'x' })).status).toBe(404);
  });
});

describe('one test run', () => {
  test('it runs the draft, is kept on the case, and stays out of the executions', async () => {
    const { processId, ids } = await suite(sizing(), expecting(20, 'big'));
    await api.post(`/workflows/${processId}/deploy`);
    await api.put(`/workflows/${processId}`, sizing(100));

    const run = await api.post(`/test-execution/${ids[0]}/run?wait=true`);
    expect(run).toMatchObject({
      status: 'failed',
      testCaseId: ids[0],
      processId,
      actualOutput: { size: 'small' },
      execution: { id: run.executionId, kind: 'test' },
    });
    expect(run.validationResults.errors).toHaveLength(1);
    expect(await api.get(`/test-runs/${run.id}`)).toEqual(run);
    expect((await api.get(`/test-cases/${ids[0]}`)).lastRun).toMatchObject({ id: run.id, status: 'failed' });
    expect((await api.get(`/executions?workflowId=${processId}`)).total).toBe(0);
    expect((await api.get(`/executions?workflowId=${processId}&kind=test`)).total).toBe(1);
  });

  test('without waiting it is accepted, and ends by itself', async () => {
    const { ids } = await suite(sizing(), expecting(1, 'small'));
    const { status, body } = await api.send('POST', `/test-execution/${ids[0]}/run`);
    expect(status).toBe(202);
    await eventually(async () => expect((await api.get(`/test-runs/${body.id}`)).status).toBe('passed'));
  });

  test('a case of an invalid draft is an error that says why', async () => {
    const { ids } = await suite(workflow([set('a', { v: '{{gone.x}}' })], 't>a'), { name: 'any' });
    expect(await api.post(`/test-execution/${ids[0]}/run?wait=true`)).toMatchObject({
      status: 'error',
      execution: null,
      validationResults: { errors: [{ message: expect.stringContaining('gone') }] },
    });
  });
});

describe('batches', () => {
  test('ids and tags select their union, without disabled cases, and the report has coverage', async () => {
    const tags = ['smoke'];
    const { processId, ids } = await suite(
      sizing(),
      expecting(1, 'small'),
      expecting(2, 'big', { tags }),
      expecting(30, 'big', { tags, disabled: true }),
      expecting(40, 'big'),
    );
    expect(await batch({ processId, testCaseIds: [ids[0]], tags })).toMatchObject({
      summary: { total: 2, passed: 1, failed: 1, error: 0, timeout: 0 },
      testRuns: [{ name: '1 is small' }, { name: '2 is big' }],
      coverage: { nodes: { covered: 3, total: 4 }, branches: { covered: 1, total: 2 } },
      uncovered: [{ nodes: ['big'], branches: ['c.true'] }],
    });
    expect((await batch({ processId })).summary.total).toBe(3);
    expect(await api.get(`/test-runs/stats?processId=${processId}`)).toMatchObject({
      total: 5,
      passed: 3,
      failed: 2,
      passRate: 0.6,
    });
    expect(await api.get(`/test-runs?processId=${processId}&status=failed&pageSize=1`)).toMatchObject({
      total: 2,
      items: [{ testCaseId: ids[1] }],
    });
    expect((await api.send('POST', '/test-runs/batch', { processId, tags: ['smoek'] })).status).toBe(422);
  });

  test('real cases run one after another, on the draft as it was when the batch began', async () => {
    const gate = receiver.gate('/real');
    const real = (name) => ({ name, expectedOutput: { v: 1 } });
    const { processId } = await suite(
      workflow([call('h', gate.url), set('a', { v: 1 })], 't>h>a'),
      real('first'),
      real('second'),
      {
        ...real('sealed'),
        mocks: { h: { output: {} } },
      },
    );
    const { id } = await api.post('/test-runs/batch', { processId });
    await eventually(async () =>
      expect(await api.get(`/test-runs/batch/${id}`)).toMatchObject({
        status: 'running',
        summary: { total: 3, passed: 1 },
      }),
    );
    await eventually(() => expect(receiver.callsTo('/real')).toHaveLength(1));
    await api.put(`/workflows/${processId}`, sizing());
    gate.open();
    await eventually(async () =>
      expect(await api.get(`/test-runs/batch/${id}`)).toMatchObject({ status: 'completed', summary: { passed: 3 } }),
    );
  });
});
