import { LIMITS } from '@greenroom/workflow';
import { configFaults, runLoop } from '../../test/run.js';
import { loopStart } from './loop-start.js';

const body = { id: 'step', type: 'set-fields', config: { fields: { n: '{{index}}' } } };
const below = (value) => ({ path: 'index', operator: 'lt', value });

test.each([
  [{ concurrency: 3 }, 1],
  [{ mode: 'map' }, 10],
  [{ mode: 'map', concurrency: 3 }, 3],
  [{ mode: 'distributed', concurrency: 3 }, 3],
])('%j takes %d at once', (config, concurrency) => {
  expect(loopStart.run({ config: loopStart.config.parse({ items: [1], ...config }) })).toMatchObject({
    items: [1],
    concurrency,
  });
});

test.each([
  [{}, 'items must be an array'],
  [Array(LIMITS.loopItems + 1).fill(0), '100001 items are more than the limit of 100000 (GREENROOM_MAX_LOOP_ITEMS)'],
])('fails on items that it cannot take (%#)', async (input, error) => {
  expect((await runLoop({ items: '{{data}}' }, body, { input })).nodes.each.error).toBe(error);
});

test('a while loop may use all of maxIterations, and fails if it wants more', async () => {
  expect((await runLoop({ while: below(3), maxIterations: 3 }, body)).output.total).toBe(3);
  expect((await runLoop({ while: below(101) }, body)).nodes.each.error).toBe(
    'reached maxIterations (100) with the check still true',
  );
});

test.each([
  [{}, 'either items or while'],
  [{ concurrency: '{{data.n}}' }, 'either items or while'],
  [{ items: '{{data}}', while: below(1) }, 'either items or while'],
  [{ while: '{{data}}', mode: 'map' }, 'a while loop is sequential'],
  [{ items: '{{data}}', maxIterations: 5 }, 'only for a while loop'],
])('%j is invalid', (config, fault) => {
  expect(configFaults('loop-start', config)).toEqual([expect.stringContaining(fault)]);
});

test('a template sets off no rule', () => {
  expect(configFaults('loop-start', { while: below(1), mode: '{{data.m}}', maxIterations: '{{data.n}}' })).toEqual([]);
});
