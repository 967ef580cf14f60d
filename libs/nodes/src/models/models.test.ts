import { startProvider } from '@greenroom/models/testing';
import { MODEL, promptsOf, treeOf } from '../../test/agents.js';
import { connection, runNode } from '../../test/run.js';

const schema = { type: 'object', properties: { n: { type: 'integer' } }, required: ['n'] };
const KEY = 'sk-not-for-traces';
let provider;
let remote;

beforeAll(async () => {
  provider = await startProvider();
  const prices = { m: { input: 1, output: 2 } };
  remote = connection('model', { provider: 'openai-compatible', url: provider.url, apiKey: KEY, prices });
});
afterAll(() => provider.close());

const ask = (config, options) => runNode('ai-gateway', { ...MODEL, prompt: 'hi', ...config }, { remote, ...options });

describe('ai-gateway', () => {
  it("records the call's prompt, reply, model, tokens, cost and time to the first token", async () => {
    provider.reply({ text: 'hello there', usage: { input: 1_000, output: 500 } });
    const { output, spans, cost } = await ask({
      system: 'Be kind',
      attachments: { name: 'a.txt', content: 'attached' },
    });
    const usage = { inputTokens: 1_000, outputTokens: 500, cost: 0.002 };
    expect(output).toEqual({ response: 'hello there', finishReason: 'stop', usage });
    expect(spans.at(-1)).toMatchObject({
      span_type: 'LLM',
      inputs: { messages: [{ role: 'system' }, { role: 'user', content: 'hi', files: [{ name: 'a.txt' }] }] },
      outputs: { text: 'hello there' },
      metadata: { model: 'm', usage, timeToFirstTokenMs: expect.any(Number) },
    });
    expect(JSON.stringify(provider.requests.at(-1).body)).toContain('attached');
    expect(cost).toBe(0.002);
  });

  it('has unknown totals when the provider gives no usage, or breaks off', async () => {
    provider.reply({ text: 'hello', usage: null }, { text: 'one two three four five six', cut: 'reset', delayMs: 5 });
    expect(await ask()).toMatchObject({ status: 'completed', tokens: { input: null, output: null }, cost: null });
    expect(await ask()).toMatchObject({ status: 'failed', cost: null });
  });

  it('asks again when the reply does not fit the schema, and counts both calls', async () => {
    provider.reply({ text: '{"n": "one"}' }, { text: '```json\n{"n": 9007199254740993}\n```' });
    const { output, tokens, spans } = await ask({ schema }, { node: { retry: { attempts: 2 } } });
    expect(output.object).toEqual({ n: 9007199254740993n });
    expect(tokens).toEqual({ input: 20, output: 10 });
    expect(spans.at(-2).error).toContain('the reply does not fit the schema');
  });

  it('fails on a reply that was cut off, unless it set the limit itself', async () => {
    provider.reply({ text: 'half', finish: 'length' }, { text: 'half', finish: 'length' });
    expect((await ask()).error).toContain('cut off');
    expect((await ask({ maxOutputTokens: 1 })).output).toMatchObject({ response: 'half', finishReason: 'length' });
  });

  it('masks a key that the provider echoes', async () => {
    provider.reply({ text: `your key is ${KEY}` }, { status: 401, text: `bad key ${KEY}` });
    for (const result of [await ask(), await ask()]) expect(JSON.stringify(result)).not.toContain(KEY);
  });
});

it('a chain asks its prompts as one conversation', async () => {
  const mocks = { n: [{ reply: 'draft' }, { reply: { object: { n: 1 } } }] };
  const result = await runNode('chain', { ...MODEL, prompts: ['write', 'count'], schema }, { mocks });
  expect(result.output).toMatchObject({ object: { n: 1 }, responses: ['draft', '{"n":1}'] });
  expect(promptsOf(result)[1].map(({ content }) => content)).toEqual(['write', 'draft', 'count']);
  expect(treeOf(result.spans).slice(3)).toEqual(['    CHAIN n', '      LLM m', '      LLM m']);
});

it('embed gives a vector for each text, in order, over several calls', async () => {
  const texts = Array.from({ length: 70 }, (_, n) => `word${n % 69}`);
  const { output, spans } = await runNode('embed', { ...MODEL, text: texts }, { remote });
  expect(output.vectors).toHaveLength(70);
  expect(output.vectors[69]).toEqual(output.vector);
  expect(output.vectors[1]).not.toEqual(output.vector);
  expect(treeOf(spans).slice(3)).toEqual(['    EMBEDDING m', '    EMBEDDING m']);
});

describe('parser', () => {
  const choice = { format: 'choice', choices: ['urgent', 'not urgent'] };

  it.each([
    [{}, 'Sure! {"a": [1]} Anything else?', { a: [1] }],
    [{}, 'See [below]:\n```JSON\n[1, 2]\n```', [1, 2]],
    [{ format: 'list' }, 'Here:\r\n1. tea\r\n\r\n- coffee\r\n', ['tea', 'coffee']],
    [{ format: 'list' }, 'tea\ncoffee', ['tea', 'coffee']],
    [choice, 'It is **Not urgent**.', 'not urgent'],
  ])('%j reads %j', async (config, text, value) => {
    const { output, spans } = await runNode('parser', { ...config, text });
    expect(output).toEqual({ value });
    expect(spans.at(-1).span_type).toBe('PARSER');
  });

  it.each([
    [{}, '{"a": [1], "b"', 'holds no JSON'],
    [{ schema }, '{}', 'does not fit the schema'],
    [choice, 'urgently', 'names none of urgent, not urgent'],
    [choice, 'urgent, or not urgent', 'more than one choice'],
  ])('%j refuses %j', async (config, text, fault) => {
    expect((await runNode('parser', { ...config, text })).error).toContain(fault);
  });
});
