import { otlpSpan } from './otlp-span.js';

const usage = { inputTokens: 10, outputTokens: null, cost: 0.5 };
function exported(type, name, metadata, more = {}) {
  const span = {
    span_type: type,
    name,
    metadata,
    start_time: '2026-01-01T00:00:00Z',
    inputs: {},
    outputs: null,
    ...more,
  };
  const { attributes, ...rest } = otlpSpan(span, { kind: 'production' }, false);
  return [rest.name, Object.fromEntries(Object.entries(attributes).filter(([key]) => key.startsWith('gen_ai.')))];
}

it('exports a model call under the GenAI names, without what is unknown', () => {
  const metadata = { usage, provider: 'openai', model: 'gpt-4o-2024-08-06', timeToFirstTokenMs: 250 };
  expect(
    exported('LLM', 'gpt-4o', metadata, { inputs: { model: 'gpt-4o' }, outputs: { finishReason: 'stop' } }),
  ).toEqual([
    'chat gpt-4o',
    {
      'gen_ai.operation.name': 'chat',
      'gen_ai.provider.name': 'openai',
      'gen_ai.request.model': 'gpt-4o',
      'gen_ai.response.model': 'gpt-4o-2024-08-06',
      'gen_ai.response.finish_reasons': ['stop'],
      'gen_ai.response.time_to_first_chunk': 0.25,
      'gen_ai.usage.input_tokens': 10,
    },
  ]);
});

it('counts no tokens again on the spans above it', () => {
  expect([exported('AGENT', 'help', { usage }), exported('TOOL', 'find', { usage, tool: 'find' })]).toEqual([
    ['invoke_agent help', { 'gen_ai.operation.name': 'invoke_agent', 'gen_ai.agent.name': 'help' }],
    ['execute_tool find', { 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.name': 'find' }],
  ]);
  expect(exported('NODE', 'help', { usage })).toEqual(['help', {}]);
});
