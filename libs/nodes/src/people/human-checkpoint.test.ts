import { runNode } from '../../test/run.js';

const schema = { properties: { total: { $ref: '#/$defs/price' } }, $defs: { price: { type: 'number' } } };
const answer = (n, config = { schema }) => runNode('human-checkpoint', config, { input: { total: 1 }, answers: { n } });

test.each([
  [{ approved: true }, { total: 1 }],
  [{ approved: true, data: { total: 2 } }, { total: 2 }],
  [{ approved: true, data: null }, null],
])('the answer %j gives %j', async (given, output) => {
  expect(await answer(given)).toMatchObject({ status: 'completed', output });
});

test('edited data must fit the schema, and a rejection fails the node', async () => {
  expect((await answer({ approved: true, data: { total: 'two' } })).error).toMatch(/does not fit.*total/);
  expect((await answer({ approved: false })).error).toBe('rejected');
});

test('it fails at its deadline if nobody answers', async () => {
  const run = await runNode('human-checkpoint', { deadline: '2026-01-02' }, { now: '2026-01-01' });
  expect(run.error).toBe('timed out waiting for an answer');
});
