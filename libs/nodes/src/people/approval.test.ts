import { runNode } from '../../test/run.js';

const answer = (n) => runNode('approval', { message: 'Ship?' }, { answers: { n }, node: { retry: { attempts: 3 } } });

test('an approval is its output', async () => {
  expect((await answer({ approved: true, comment: 'ok' })).output).toEqual({ approved: true, comment: 'ok' });
});

test('a rejection fails it, and a retry asks again', async () => {
  expect(await answer({ approved: false, comment: 'late' })).toMatchObject({ error: 'rejected: late', attempts: 3 });
  expect(await answer([{ approved: false }, { approved: true }])).toMatchObject({ status: 'completed', attempts: 2 });
});

test.each([{}, { approved: 'false' }])('%j is no answer', async (given) => {
  expect((await answer(given)).error).toMatch(/does not fit.*approved/);
});
