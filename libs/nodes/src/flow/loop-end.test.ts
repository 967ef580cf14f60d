import { runLoop } from '../../test/run.js';

const runOver = (items) => runLoop({ items }, { id: 'v', type: 'set-fields', config: { fields: { n: '{{item.n}}' } } });

test('gives the results, with each failure in its place', async () => {
  const error = { node: 'v', message: '"item.n" found nothing' };
  expect((await runOver([{}, { n: 1 }])).output).toEqual({
    results: [{ index: 0, item: {}, error }, { v: { n: 1 } }],
    total: 2,
    failed: 1,
  });
});

test('no items are no failure', async () => {
  expect((await runOver([])).output).toEqual({ results: [], total: 0, failed: 0 });
});

test('fails when every item did', async () => {
  expect((await runOver([{}, {}])).nodes.end).toMatchObject({ status: 'failed', error: '2 of 2 items failed' });
});
