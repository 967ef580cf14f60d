import { NodeError, type ModelReply, type ModelRequest, type ToolCall } from '@greenroom/engine';
import { decode, type Json, type JsonObject } from '@greenroom/workflow';
import { unmarkText } from '../wire/big-integers.js';
import { rootFailure } from '../wire/failure.js';
import { usageOf } from './prices.js';
import { optionsOf } from './prompt.js';
import { PROVIDER_NAMES, providerAt, type ChatModel, type Endpoint } from './provider.js';
import { patiently } from './rate-limits.js';

type Result = Pick<Awaited<ReturnType<ChatModel['doGenerate']>>, 'content' | 'finishReason' | 'usage' | 'response'>;
type Stream = Awaited<ReturnType<ChatModel['doStream']>>['stream'];

/** One call of the model. The SDK's own loop is not used: the engine journals each step, and runs the tools. */
export async function generate(endpoint: Endpoint, request: ModelRequest, signal: AbortSignal): Promise<ModelReply> {
  const { config } = endpoint;
  const { onText } = request;
  const chat = (await providerAt(endpoint)).chat(request.model);
  const options = { ...optionsOf(request), abortSignal: signal };
  const { content, finishReason, usage, response } = onText
    ? await collect((await patiently(signal, () => chat.doStream(options))).stream, onText)
    : await patiently(signal, () => chat.doGenerate(options));
  if (finishReason.unified === 'error') throw new NodeError(`the model failed with ${finishReason.raw ?? 'an error'}`);

  const text = unmarkText(content.map((part) => (part.type === 'text' ? part.text : '')).join(''));
  const toolCalls = content.flatMap((part) => (part.type === 'tool-call' ? toolCallOf(part) : []));
  const model = response?.modelId || request.model;
  const { total: input, cacheRead, cacheWrite } = usage.inputTokens;
  // The SDK gives 0 for a count that is missing, and no prompt or answer takes no tokens.
  const output = usage.outputTokens.total || (input && text === '' && toolCalls.length === 0 ? 0 : null);
  return {
    text,
    toolCalls,
    finishReason: toolCalls.length > 0 && finishReason.unified === 'stop' ? 'tool-calls' : finishReason.unified,
    usage: usageOf(config, [model, request.model], { input: input || null, output, cacheRead, cacheWrite }),
    provider: PROVIDER_NAMES[config.provider],
    model,
  };
}

async function collect(stream: Stream, onText: (text: string) => void): Promise<Result> {
  const content: Result['content'] = [];
  let modelId: string | undefined;
  let end: Pick<Result, 'finishReason' | 'usage'> | undefined;
  try {
    for await (const part of stream) {
      if (part.type === 'error') throw part.error;
      if (part.type === 'response-metadata') modelId = part.modelId;
      if (part.type === 'tool-call') content.push(part);
      if (part.type === 'finish') end = part;
      if (part.type === 'text-delta' && part.delta !== '') {
        content.push({ type: 'text', text: part.delta });
        onText(part.delta);
      }
    }
  } catch (error) {
    const { message, retry } = rootFailure(error);
    throw new NodeError(`the reply was cut short: ${message}`, retry);
  }
  if (end?.finishReason.raw === undefined) throw new NodeError('the reply was cut short: the stream ended early');
  return { ...end, content, response: { modelId } };
}

function toolCallOf(part: Extract<Result['content'][number], { type: 'tool-call' }>): ToolCall {
  const { toolCallId: id, toolName: name, input, providerMetadata = {} } = part;
  const providerData = JSON.parse(JSON.stringify(providerMetadata)) as JsonObject;
  const hasData = Object.keys(providerData).length > 0;
  return { id, name, arguments: argumentsIn(unmarkText(input)), ...(hasData && { providerData }) };
}

function argumentsIn(text: string): Json {
  try {
    return text.trim() === '' ? {} : decode(text);
  } catch {
    return text;
  }
}
