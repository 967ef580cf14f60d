import { startProvider } from '@greenroom/models/testing';
import { connection } from '../../test/run.js';
import { createIo, tryConnection } from '../index.js';

const io = createIo();
const provider = await startProvider();
afterAll(() => Promise.all([io.close(), provider.close()]));

const BIG = 12345678901234567890n;
const PROVIDERS = ['openai-compatible', 'openai', 'anthropic', 'google'];
const MODELS = { openai: 'gpt-4o', anthropic: 'claude-sonnet-4-5', google: 'gemini-2.5-flash' };
const callerWith = (signal = new AbortController().signal) => ({ signal, hide() {}, setInDoubt() {} });
const remote = (name, more = {}) => connection('model', { provider: name, url: provider.url, apiKey: 'k3y', ...more });
const sent = () => provider.requests.at(-1);

function ask(name, { config, signal, ...request } = {}) {
  const messages = [{ role: 'user', content: 'Hello' }];
  const model = MODELS[name] ?? 'gpt-4o';
  return io.generate({ connection: remote(name, config), model, messages, ...request }, callerWith(signal));
}

describe.each(PROVIDERS)('the provider %s', (name) => {
  describe.each([
    ['whole', undefined],
    ['streamed', () => undefined],
  ])('in a %s reply', (_how, onText) => {
    it('gives text, and tool calls whose large integers keep their digits there and back', async () => {
      const calls = [
        { name: 'find', arguments: { id: BIG, note: 'é\n"' } },
        { name: 'list', arguments: {} },
      ];
      provider.reply({ text: 'One moment.', toolCalls: calls }, { text: 'Done' });
      const reply = await ask(name, { onText });
      expect(reply).toMatchObject({ text: 'One moment.', toolCalls: calls, finishReason: 'tool-calls' });
      expect(reply.usage).toMatchObject({ inputTokens: 10, outputTokens: 5 });

      const results = reply.toolCalls.map(({ id, name }) => ({ role: 'tool', callId: id, name, content: 'ok' }));
      const history = [{ role: 'assistant', content: '', toolCalls: reply.toolCalls }, ...results];
      await ask(name, { onText, messages: [{ role: 'user', content: 'Hello' }, ...history] });
      const { messages, contents } = sent().body;
      const [call] = messages?.[1].tool_calls ?? messages?.[1].content ?? contents[1].parts;
      expect(call.function?.arguments ?? call.input ?? call.functionCall.args).toEqual(
        call.function ? `{"id":${BIG},"note":"é\\n\\""}` : calls[0].arguments,
      );
    });

    it('has unknown usage and cost where the provider gives no counts', async () => {
      provider.reply({ text: 'Hi', usage: null });
      expect((await ask(name, { onText })).usage).toEqual({ inputTokens: null, outputTokens: null, cost: null });
    });
  });

  it('streams the text in pieces', async () => {
    provider.reply({ text: 'one two three' });
    const pieces = [];
    await ask(name, { onText: (piece) => pieces.push(piece) });
    expect(pieces).toEqual(['one', ' two', ' three']);
  });

  it.each(['end', 'reset'])('fails when a stream is cut short by an %s', async (cut) => {
    provider.reply({ text: 'one two three four five six', cut });
    await expect(ask(name, { onText() {} })).rejects.toThrow('the reply was cut short');
  });

  it('fails for good on a refused key, with what the provider said', async () => {
    provider.reply({ status: 401, text: 'no such key' });
    const failure = { message: 'the provider answered 401: no such key', retry: { permanent: true } };
    await expect(ask(name)).rejects.toMatchObject(failure);
  });

  it('is tried by listing its models with the key', async () => {
    expect(await tryConnection(remote(name))).toEqual({ ok: true, message: 'it offers 1 model: scripted' });
    expect(Object.values(sent().headers).join()).toContain('k3y');
  });
});

it.each(['split', 'interleaved', 'no-index', 'index-0'])('keeps %s tool-call deltas apart', async (deltas) => {
  const toolCalls = ['Oslo', 'Lima', 'Pune'].map((city) => ({ name: 'weather', arguments: { city, days: 3 } }));
  for (const name of ['openai-compatible', 'openai']) {
    provider.reply({ toolCalls, deltas, finish: 'stop' });
    expect(await ask(name, { onText() {} })).toMatchObject({ toolCalls, finishReason: 'tool-calls' });
  }
});

it('gives arguments that are not JSON as the model wrote them', async () => {
  provider.reply({ toolCalls: [{ name: 'find', arguments: '{"id": ' }] });
  expect((await ask('openai-compatible')).toolCalls[0].arguments).toBe('{"id": ');
});

it("sends a call's thought signature back", async () => {
  provider.reply({ toolCalls: [{ name: 'find', signature: 'c2ln' }] }, { text: 'Done' });
  const { toolCalls } = await ask('google');
  await ask('google', { messages: [{ role: 'assistant', content: '', toolCalls }] });
  expect(sent().body.contents[0].parts[0].thoughtSignature).toBe('c2ln');
});

it('asks for a schema, and attaches an image as a file and a text as text', async () => {
  provider.reply({ text: '{}' });
  const files = [
    { name: 'a.png', mediaType: 'image/png', bytes: Uint8Array.of(1, 2, 3) },
    { name: 'b.csv', mediaType: 'text/csv', bytes: new TextEncoder().encode('x,y') },
  ];
  await ask('openai-compatible', { schema: { type: 'object' }, messages: [{ role: 'user', content: 'See', files }] });
  expect(sent().body.response_format.json_schema).toMatchObject({ schema: { type: 'object' }, strict: false });
  expect(sent().body.messages[0].content.slice(1)).toEqual([
    { type: 'image_url', image_url: { url: 'data:image/png;base64,AQID' } },
    { type: 'text', text: 'File b.csv:\nx,y' },
  ]);
});

describe('a rate limit', () => {
  const limited = (seconds) => ({ status: 429, text: 'slow down', headers: { 'retry-after': String(seconds) } });

  it('is waited out for as long as Retry-After says', async () => {
    provider.reply(limited(0.6), { text: 'Hi' });
    const start = performance.now();
    expect((await ask('openai')).text).toBe('Hi');
    expect(performance.now() - start).toBeGreaterThan(590);
  });

  it('is left to the node after three more tries, or when the wait is long', async () => {
    provider.reply(...Array(4).fill(limited(0.001)), limited(120));
    await expect(ask('openai')).rejects.toMatchObject({ retry: { permanent: false, afterMs: 1 } });
    await expect(ask('openai')).rejects.toMatchObject({ retry: { permanent: false, afterMs: 120_000 } });
  });

  it('is not waited out once the call is aborted', async () => {
    provider.reply(limited(19));
    await expect(ask('openai', { signal: AbortSignal.timeout(300) })).rejects.toThrow(/abort/);
  });
});

it('prices a known model, prefers an override, and does not guess for an unknown server or model', async () => {
  provider.reply(...Array(4).fill({ text: 'Hi', usage: { input: 1_000, output: 100 } }));
  expect((await ask('openai')).usage.cost).toBe(0.0035);
  expect((await ask('openai', { config: { prices: { 'gpt-4o': { input: 1, output: 2 } } } })).usage.cost).toBe(0.0012);
  expect((await ask('openai-compatible')).usage.cost).toBeNull();
  expect((await ask('openai', { model: 'homemade' })).usage.cost).toBeNull();
});

it('takes no key from the environment, and follows no redirect to another origin', async () => {
  const elsewhere = await startProvider();
  process.env.OPENAI_API_KEY = 'from-the-environment';
  provider.reply({ status: 307, headers: { location: `${elsewhere.url}/chat/completions` } });
  await expect(ask('openai-compatible', { config: { apiKey: undefined } })).rejects.toThrow('it redirects to');
  delete process.env.OPENAI_API_KEY;
  await elsewhere.close();
  expect([sent().headers.authorization, elsewhere.requests]).toEqual([undefined, []]);
});

it('refuses a reply past the limit', async () => {
  provider.reply({ text: 'x'.repeat(17 * 2 ** 20) });
  await expect(ask('openai')).rejects.toThrow('larger than the limit of 16 MiB');
});

it.each([
  ['openai-compatible', 20],
  ['openai', 20],
  ['google', null],
])('embeds texts in order through %s, in several requests', async (name, inputTokens) => {
  const texts = [...Array(100).fill('tea'), 'tea tea'];
  const { vectors, usage } = await io.embed({ connection: remote(name), model: 'small', texts }, callerWith());
  expect(vectors.map((vector) => Math.max(...vector))).toEqual([...Array(100).fill(1), 2]);
  expect(usage).toEqual({ inputTokens, outputTokens: 0, cost: null });
});
