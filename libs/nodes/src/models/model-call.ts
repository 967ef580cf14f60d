import { NodeError, usageSchema } from '@greenroom/engine';
import type { ModelMessage, ModelReply, NodeCall, Operating, StoredFile, ToolOffer, Usage } from '@greenroom/engine';
import { asText, json, parseShape, shapeIssues, type Json, type JsonObject } from '@greenroom/workflow';
import { z } from 'zod';
import { text } from '../config/fields.js';
import { unlessLimited, within } from '../connections/time-limit.js';
import { connectionField } from '../connections/use.js';
import { openFiles, type FileValue } from '../files/file.js';
import { schemaField } from '../people/question.js';
import { structuredFrom } from './structured.js';

/** For one call of a model or a tool server, where the node has no `timeoutSeconds`. */
export const CALL_SECONDS = 600;

export const modelFields = {
  connection: connectionField('model'),
  model: z.string().min(1).describe("The model's name, as its provider spells it"),
};

export const replyFields = {
  system: text.optional().describe('The system prompt'),
  schema: schemaField.describe('A JSON Schema that the reply must fit. The output then has it as `object`'),
  stream: z.boolean().default(true).describe("Sends the reply's text on the run's events as it is written"),
  temperature: z.number().min(0).max(2).optional(),
  maxOutputTokens: z.int().min(1).optional(),
};

export const messagesField = z
  .array(z.object({ role: z.enum(['system', 'user', 'assistant']), content: text }))
  .describe("The conversation so far, such as a chat's `history`");

/** What a test may script a model to say. */
export const scriptedReply = z.union(
  [
    z.string(),
    z.strictObject({
      text: z.string().optional(),
      object: json.optional().describe('In place of text, for structured output'),
      toolCalls: z
        .array(z.strictObject({ id: z.string().optional(), name: z.string(), arguments: json.optional() }))
        .optional(),
      finishReason: z.enum(['stop', 'length', 'content-filter', 'tool-calls', 'other']).optional(),
      usage: usageSchema.partial().optional(),
    }),
  ],
  { error: 'must be text, or {text, object, toolCalls, usage}' },
);

export type Message = ModelMessage<FileValue>;

export interface Asking {
  readonly model: string;
  readonly messages: readonly Message[];
  readonly tools?: readonly ToolOffer[];
  readonly schema?: Json;
  readonly stream?: boolean;
  readonly temperature?: number;
  readonly maxOutputTokens?: number;
}

export interface Answer extends Pick<ModelReply, 'text' | 'toolCalls' | 'finishReason' | 'usage'> {
  readonly object?: Json;
}

/** One call of a model, as an LLM span. A reply that cannot be used fails it, so that a retry asks again. */
export function callModel(call: NodeCall, key: string, asking: Asking): Promise<Answer> {
  const { model, messages, tools, schema, stream, temperature, maxOutputTokens } = asking;
  const settings = { model, tools: tools?.length ? tools : undefined, schema, temperature, maxOutputTokens };
  const given = Object.entries({ ...settings, messages: messages.map(described) }).filter(
    ([, part]) => part !== undefined,
  );
  return call.operate({
    key,
    span: { type: 'LLM', name: model, inputs: Object.fromEntries(given) as JsonObject },
    outside: {
      billed: true,
      scripted: (reply, operating) => accept(playReply(reply, key, asking, operating), asking),
    },
    async perform(operating) {
      operating.report({ model });
      const opened = await Promise.all(messages.map((message) => withBytes(message, call)));
      const onText = stream ? operating.stream : undefined;
      const request = { ...settings, connection: operating.connection(), messages: opened, onText };
      const reply = await within(unlessLimited(call, CALL_SECONDS), call, model, (caller) =>
        call.io.generate(request, caller),
      );
      operating.report({ usage: reply.usage, provider: reply.provider, model: reply.model });
      return accept(reply, asking);
    },
  });
}

/** The system prompt, the conversation so far, and what is asked now. */
export function conversationOf(
  instructions: readonly (string | undefined)[],
  earlier: readonly Message[],
  prompt?: string,
  files: FileValue[] = [],
): Message[] {
  const system = instructions.filter(Boolean).join('\n\n');
  const asked: Message = { role: 'user', content: prompt ?? '', ...(files.length > 0 && { files }) };
  return [
    ...(system ? [{ role: 'system', content: system } as const] : []),
    ...earlier,
    ...(prompt !== undefined || files.length > 0 ? [asked] : []),
  ];
}

export function outputOf({ text: response, object, finishReason }: Answer, usage: Usage): JsonObject {
  return { response, ...(object !== undefined && { object }), finishReason, usage };
}

/** Throws what fails the node if a mock's reply is not of the shape. */
export function readReply<Reply>(schema: z.ZodType<Reply>, reply: Json): Reply {
  const { data, error } = parseShape(schema, reply);
  if (!error) return data;
  const faults = shapeIssues(error, ['reply']).map(({ message }) => message);
  throw new NodeError(`its mock does not fit: ${faults.join('; ')}`, { fatal: true });
}

async function accept({ text: said, toolCalls, finishReason, usage }: Answer, asking: Asking): Promise<Answer> {
  if (finishReason === 'content-filter') throw new NodeError("the provider's content filter stopped the reply");
  // Whoever set the limit expects text to be cut at it. Half a tool call or half an object is of no use to anyone.
  const mayBeCut = asking.maxOutputTokens !== undefined && toolCalls.length === 0 && asking.schema === undefined;
  if (finishReason === 'length' && !mayBeCut)
    throw new NodeError("the reply was cut off at the model's limit of tokens; raise maxOutputTokens, or ask for less");
  const answer = { text: said, toolCalls, finishReason, usage };
  if (asking.schema === undefined || toolCalls.length > 0) return answer;
  return { ...answer, object: await structuredFrom(said, asking.schema, 'the reply') };
}

function playReply(reply: Json, key: string, { model, stream }: Asking, operating: Operating): Answer {
  const read = readReply(scriptedReply, reply);
  const script = typeof read === 'string' ? { text: read } : read;
  const said = script.text ?? (script.object === undefined ? '' : asText(script.object));
  const toolCalls = (script.toolCalls ?? []).map(({ id, name, arguments: given = {} }, at) => ({
    id: id ?? `call_${key.replace(/\D/g, '')}_${at}`,
    name,
    arguments: given,
  }));
  const usage = { inputTokens: 0, outputTokens: 0, cost: 0, ...script.usage };
  operating.report({ model, usage });
  if (stream) for (const word of said.split(/(?<=\s)/)) operating.stream(word);
  return {
    text: said,
    toolCalls,
    usage,
    finishReason: script.finishReason ?? (toolCalls.length > 0 ? 'tool-calls' : 'stop'),
  };
}

/** A file that is written out in the config is in the trace already. */
function described(message: Message): ModelMessage<{ id?: string; name?: string }> {
  if (message.role !== 'user' || !message.files) return message;
  return { ...message, files: message.files.map((file) => ('id' in file ? file : { name: file.name })) };
}

async function withBytes(message: Message, call: NodeCall): Promise<ModelMessage<StoredFile>> {
  if (message.role !== 'user') return message;
  return { role: 'user', content: message.content, files: message.files && (await openFiles(message.files, call)) };
}
