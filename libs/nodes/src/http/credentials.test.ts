import { encode } from '@greenroom/workflow';
import { configFaults, connection, runLoop, runNode } from '../../test/run.js';
import { answering, serve } from '../../test/server.js';
import { createIo } from '../io.js';

const KEY = 'k3y/with+odd=chars';
const bearer = (url) => connection('http', { url, auth: 'bearer', token: KEY });
const call = (remote, config, options) =>
  runNode('http-request', { connection: 'remote', url: '/', ...config }, { remote, ...options });

test.each([
  [{ auth: 'bearer', token: KEY }, { headers: { authorization: `Bearer ${KEY}` } }],
  [{ auth: 'basic', username: 'ada', password: KEY }, { headers: { authorization: `Basic ${btoa(`ada:${KEY}`)}` } }],
  [{ auth: 'header', name: 'X-Key', value: KEY }, { headers: { 'x-key': KEY } }],
  [{ auth: 'query', name: 'key', value: KEY }, { url: `/v1/a%2Fb?q=1&key=${encodeURIComponent(KEY)}` }],
])('%j is sent, and masked when it is echoed', async (auth, sent) => {
  const { origin, requests } = await serve(({ url, headers }, response) =>
    response.setHeader('echo', url).end(encode(headers)),
  );
  const result = await call(
    connection('http', { url: `${origin}/v1/`, ...auth }),
    { url: '/{{data}}?q=1' },
    { input: 'a/b' },
  );
  expect(requests).toMatchObject([{ url: '/v1/a%2Fb?q=1', ...sent }]);
  expect(encode(result.output)).toContain('[secret]');
  expect(encode(result)).not.toMatch(/k3y|YWRhO/);
});

test.each([
  [500, 'text/plain', `${'x'.repeat(295)}${KEY}`],
  [200, 'application/json', KEY],
])('no part of a secret shows in the error for a %d', async (status, type, body) => {
  const { error } = await call(bearer((await answering(status, { 'content-type': type }, body)).origin));
  expect(error).toContain('[secr');
  expect(error).not.toContain('k3y');
});

test('a downloaded file is masked too', async () => {
  const { files } = await call(bearer((await answering(200, {}, `key=${KEY}`)).origin), { responseAs: 'file' });
  expect(files).toMatchObject([{ text: 'key=[secret]', size: 12 }]);
});

test('a credential goes to no other origin, whatever the URL or Host says', async () => {
  const [own, other] = [await serve(), await serve()];
  for (const config of [{ url: '{{data}}' }, { headers: { Host: 'other.test' } }]) {
    expect((await call(bearer(own.origin), config, { input: other.origin })).error).toContain(
      `is only for ${own.origin}`,
    );
  }
  await call(bearer(`${own.origin}/v1`), { url: '{{data}}' }, { input: `/../..//127.0.0.1:${other.port}` });
  expect([own.requests.map(({ url }) => url), other.requests]).toEqual([[`/v1//127.0.0.1:${other.port}`], []]);
});

test.each([
  { auth: 'header', name: 'Accept-Key', value: KEY },
  { auth: 'query', name: 'key', value: KEY },
])('%j follows a redirect within its origin, but not out of it, nor back', async (auth) => {
  const other = await serve((_request, response) => response.writeHead(307, { location: `${own.origin}/back` }).end());
  const own = await serve(({ url }, response) => {
    const location = url.startsWith('/first') ? '/second' : url.startsWith('/second') && other.origin + url;
    response.writeHead(location ? 307 : 200, location ? { location } : {}).end();
  });
  await call(connection('http', { url: own.origin, ...auth }), { url: '/first' });
  expect([...own.requests, ...other.requests].map((request) => encode(request).includes('k3y'))).toEqual([
    true,
    true,
    false,
    false,
  ]);
});

test("a connection's private origin is reached through it, and in no other way", async () => {
  const hidden = await serve();
  const own = await serve(({ url }, response) =>
    response.writeHead(url === '/' ? 200 : 302, { location: hidden.origin }).end(),
  );
  const io = createIo();
  const send = (url, via) => io.http({ method: 'GET', url, headers: {}, via }, new AbortController().signal);
  const via = { connection: bearer(own.origin) };
  expect((await send('/', via)).status).toBe(200);
  await expect(send(own.origin)).rejects.toThrow('loopback');
  await expect(send('/away', via)).rejects.toThrow('loopback');
  await io.close();
  expect([own.requests.length, hidden.requests.length]).toEqual([2, 0]);
});

test("a connection's name is no template, and a path needs a connection", () => {
  expect(configFaults('http-request', { url: '/', connection: '{{data.name}}' })).toEqual([
    expect.stringContaining('must start with a letter'),
  ]);
  expect(configFaults('http-request', { url: '/a' })).toEqual([expect.stringContaining('needs a connection')]);
});

test('a mocked response needs no connection', async () => {
  const mocks = { n: { response: { status: 200, body: { a: 1 } } } };
  expect((await call(undefined, {}, { mocks })).output.body).toEqual({ a: 1 });
});

test('credentials that a workflow renders are sent, but are not in its spans', async () => {
  const { port, requests } = await serve();
  const config = {
    url: `http://me:pw@127.0.0.1:${port}/{{data}}`,
    headers: { Authorization: 'Bearer t{{data}}', Cookie: 'c=1', A: 'b' },
  };
  const { spans } = await runNode('http-request', config, { input: 7 });
  expect(requests[0].headers).toMatchObject({ authorization: 'Bearer t7', cookie: 'c=1' });
  expect(spans.at(-1).metadata.rendered).toEqual({
    url: `http://[secret]@127.0.0.1:${port}/7`,
    headers: { Authorization: '[secret]', Cookie: '[secret]', A: 'b' },
  });
});

describe('OAuth 2.0', () => {
  async function provider({ accepts = () => true, lifetime = 3600, ...more } = {}) {
    const issuer = await serve((_request, response) =>
      response.end(encode({ access_token: `access-token-${issuer.requests.length}`, expires_in: lifetime })),
    );
    const api = await serve(({ headers: { authorization } }, response) =>
      response.writeHead(accepts(authorization) ? 200 : 401).end(authorization),
    );
    const config = {
      url: api.origin,
      auth: 'oauth2',
      tokenUrl: issuer.origin,
      clientId: 'my id',
      clientSecret: KEY,
      ...more,
    };
    return { issuer, api, remote: connection('http', config) };
  }

  test('calls at once share one token, which is masked', async () => {
    const { issuer, remote } = await provider({ scope: 'read write' });
    const body = { id: 'n', type: 'http-request', config: { connection: 'remote', url: '/' } };
    const { output } = await runLoop({ items: [1, 2, 3], mode: 'map' }, body, { remote });
    expect(output.results.map(({ n }) => n.body)).toEqual(Array(3).fill('Bearer [secret]'));
    expect(issuer.requests).toMatchObject([
      {
        body: 'grant_type=client_credentials&scope=read%20write',
        headers: { authorization: `Basic ${btoa(`my%20id:${encodeURIComponent(KEY)}`)}` },
      },
    ]);
  });

  test('an expired token is replaced', async () => {
    const { issuer, remote } = await provider({ lifetime: 1e-9, clientAuth: 'body' });
    await call(remote);
    await call(remote);
    expect(issuer.requests.map(({ body }) => new URLSearchParams(body).get('client_secret'))).toEqual([KEY, KEY]);
  });

  test.each([
    ['completed', (authorization) => authorization.endsWith('2')],
    ['failed', () => false],
  ])('a 401 is followed by one more try with a new token (%s)', async (status, accepts) => {
    const { issuer, api, remote } = await provider({ accepts });
    expect([(await call(remote)).status, issuer.requests.length, api.requests.length]).toEqual([status, 2, 2]);
  });

  test.each([
    ['is not what it says', (response) => response.writeHead(401, { 'content-encoding': 'gzip' }).end('plain')],
    ['is cut off', (response) => response.writeHead(401, { 'content-length': 9 }).write('a', () => response.destroy())],
    ['is long', (response) => response.writeHead(401).write('a'.repeat(200_000))],
  ])('a 401 whose body %s still gets a new token', async (_, refuse) => {
    const api = await serve((_request, response) => (api.requests.length === 1 ? refuse(response) : response.end()));
    const { issuer, remote } = await provider({ url: api.origin });
    expect([(await call(remote)).status, issuer.requests.length]).toEqual(['completed', 2]);
  });

  test("the client's secret follows no redirect", async () => {
    const other = await serve();
    const { origin: tokenUrl } = await answering(307, { location: other.origin });
    const { error } = await call((await provider({ tokenUrl, clientAuth: 'body' })).remote);
    expect([error, other.requests]).toEqual([`GET remote: no access token: ${tokenUrl} answered 307`, []]);
  });
});
