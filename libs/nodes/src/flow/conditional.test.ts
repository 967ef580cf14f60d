import { configFaults, runNode } from '../../test/run.js';

const when = { path: 'data.n', operator: 'gt', value: '{{data.limit}}' };

test.each([
  [{ n: 2, limit: 1 }, 'true'],
  [{ n: 1, limit: 1 }, 'false'],
  [{ limit: 1 }, 'false'],
])('passes %j on through %s', async (input, port) => {
  expect(await runNode('conditional', { when }, { input })).toMatchObject({ port, context: { n: input } });
});

test('fails on a comparison of unlike types', async () => {
  expect((await runNode('conditional', { when }, { input: { n: '2', limit: 1 } })).error).toMatch(/string.*number/);
});

test('has its check validated', () => {
  const faults = configFaults('conditional', { when: { path: 'data', operator: 'matches', value: '(' } });
  expect(faults).toEqual([expect.stringContaining('config.when.value: bad regular expression')]);
});
