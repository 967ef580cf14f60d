import { eventually } from './eventually.js';

test('it returns the first result that is neither a failure nor false', async () => {
  const attempts = [() => Promise.reject(new Error('Not yet')), () => false, () => 0];
  expect(await eventually(() => attempts.shift()())).toBe(0);
});

test('at the deadline it throws the last failure', async () => {
  let attempts = 0;
  const failure = await eventually(() => Promise.reject(new Error(`Attempt ${++attempts}`)), { timeoutMs: 50 }).catch(
    (error) => error,
  );
  expect(failure.message).toBe(`Attempt ${attempts}`);
});

test.each([
  ['stays false', () => false, 'still false'],
  ['hangs', () => new Promise(() => {}), 'did not finish'],
])('a check that %s fails at the deadline', async (_, check, message) => {
  await expect(eventually(check, { timeoutMs: 20 })).rejects.toThrow(message);
});
