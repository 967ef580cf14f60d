import { MIB } from '@greenroom/workflow';
import { node, workflow } from '../test/documents.js';
import { START_TIMEOUT_MS, startServer } from '../test/system.js';
import { chainOf, computing, loopingOver, nested, range } from './workloads.js';

const RAISED = { GREENROOM_MAX_VALUE_MIB: '32', GREENROOM_MAX_NESTING: '500', GREENROOM_MAX_FUNCTION_MIB: '256' };
const LOWERED = {
  GREENROOM_MAX_VALUE_MIB: '1',
  GREENROOM_MAX_NESTING: '20',
  GREENROOM_MAX_NODES: '10',
  GREENROOM_MAX_LOOP_ITEMS: '5',
};
const dedicated = (document) => ({ ...document, settings: { isolation: 'dedicated' } });

let system, api;
beforeAll(async () => ({ api } = system = await startServer(RAISED)), START_TIMEOUT_MS);
afterAll(() => system?.stop());

test('raised limits hold in a dedicated worker and its sandbox', async () => {
  const id = await api.create(dedicated(computing("return { ...data, text: 'x'.repeat(30 * 2 ** 20) }")));
  const { error, output } = await api.run(id, { triggerInputs: nested(490) });
  expect([error, output?.text.length]).toEqual([null, 30 * MIB]);
});

test('what was stored still opens once the limits are lowered, and new work is held to them', async () => {
  const input = { text: 'x'.repeat(2 * MIB), deep: nested(50) };
  const asking = workflow([node('ask', 'approval'), node('end', 'exit', { output: 'done' })], 't>ask>end');
  const parked = await api.start(await api.deploy(asking), { triggerInputs: input });
  await api.asking(parked);
  const long = await api.deploy(chainOf(30));
  const ended = await api.run(long, { triggerInputs: { ...input, n: 1 } });
  const recorded = await api.post(`/test-cases/from-execution/${ended.id}`);

  const [server] = system.processes;
  await server.stop();
  Object.assign(server.env, LOWERED);
  await server.start();

  expect((await api.get(`/workflows/${long}`)).nodes).toHaveLength(30);
  expect((await api.get(`/executions/${ended.id}`)).triggerInputs).toMatchObject(input);
  expect((await api.spans(ended.id))[1].outputs).toMatchObject(input);
  expect((await api.get(`/test-cases/${recorded.id}`)).inputData).toMatchObject(input);
  await api.post(`/executions/${parked}/answers`, { nodeId: 'ask', answer: { approved: true } });
  expect(await api.ended(parked)).toMatchObject({ status: 'completed', output: 'done' });
  expect((await api.run(long, { triggerInputs: { n: 1 } })).output).toEqual({ n: 30 });

  await expect(api.post(`/workflows/${long}/deploy`)).rejects.toThrow('the limit of 10 (GREENROOM_MAX_NODES)');
  await expect(api.run(long, { triggerInputs: input })).rejects.toThrow('the limit of 1 MiB (GREENROOM_MAX_VALUE_MIB)');
  const looping = await api.run(await api.create(dedicated(loopingOver(range(6)))));
  expect(looping.error).toContain('the limit of 5 (GREENROOM_MAX_LOOP_ITEMS)');
});
