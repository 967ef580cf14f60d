import { configFaults, runNode } from '../../test/run.js';

test('replies with its body, which is also the output', async () => {
  const config = { body: { ok: true }, status: 201, headers: { 'X-Count': 2, 'X-None': null, 'Content-Length': 1 } };
  const { output, replies } = await runNode('webhook-response', config);
  expect(output).toEqual({ ok: true });
  expect(replies).toEqual([{ status: 201, headers: { 'x-count': '2' }, body: { ok: true } }]);
});

test('data cannot add a header', async () => {
  const config = { body: '', headers: { location: '/{{data}}' } };
  expect(await runNode('webhook-response', config, { input: 'a\r\nset-cookie: b' })).toMatchObject({
    error: 'headers.location must not hold a line break',
    replies: [],
  });
});

test.each([
  [{ status: 101 }, 'config.status must be at least 200'],
  [{ headers: { 'a b': '{{data}}' } }, 'config.headers has "a b", which is not a valid header name'],
  [{ headers: { a: '€' } }, 'config.headers.a holds a character that a header cannot carry'],
])('%j is invalid', (config, fault) => {
  expect(configFaults('webhook-response', { body: '', ...config })).toEqual([fault]);
});
