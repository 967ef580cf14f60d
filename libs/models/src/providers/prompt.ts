import type { ModelMessage, ModelRequest, StoredFile } from '@greenroom/engine';
import { isObject, type Json } from '@greenroom/workflow';
import { marked } from '../wire/big-integers.js';
import type { CallOptions } from './provider.js';

type Message = CallOptions['prompt'][number];

// Strict mode refuses most schemas that people write: every key must be required, and every object closed.
const LENIENT = { strictJsonSchema: false };

export function optionsOf({ messages, tools, schema, temperature, maxOutputTokens }: ModelRequest): CallOptions {
  return {
    prompt: messages.map(messageOf),
    tools: tools?.map(({ name, description, parameters }) => ({
      type: 'function',
      name,
      description,
      inputSchema: marked(parameters),
    })),
    responseFormat: schema === undefined ? undefined : { type: 'json', schema: objectOrEmpty(schema) },
    temperature,
    maxOutputTokens,
    providerOptions: { openai: LENIENT, openaiCompatible: LENIENT },
  };
}

function messageOf(message: ModelMessage<StoredFile>): Message {
  switch (message.role) {
    case 'system':
      return { role: 'system', content: message.content };
    case 'user':
      return { role: 'user', content: [...textParts(message.content), ...(message.files ?? []).map(filePart)] };
    case 'assistant': {
      const calls = (message.toolCalls ?? []).map(({ id, name, arguments: input, providerData }) => ({
        type: 'tool-call' as const,
        toolCallId: id,
        toolName: name,
        // Providers refuse a history in which arguments are not an object, even though their model wrote them so.
        input: objectOrEmpty(input),
        providerOptions: providerData as Message['providerOptions'],
      }));
      return { role: 'assistant', content: [...textParts(message.content), ...calls] };
    }
    case 'tool': {
      const { callId: toolCallId, name: toolName, content: value, isError } = message;
      const output = { type: isError ? ('error-text' as const) : ('text' as const), value };
      return { role: 'tool', content: [{ type: 'tool-result', toolCallId, toolName, output }] };
    }
  }
}

function objectOrEmpty(value: Json): object {
  return isObject(value) ? marked(value) : {};
}

function textParts(text: string): { type: 'text'; text: string }[] {
  return text === '' ? [] : [{ type: 'text', text }];
}

/** Few providers take text as a file, and all take it as text. */
function filePart({ name, mediaType, bytes }: StoredFile): Extract<Message, { role: 'user' }>['content'][number] {
  return /^text\/|[/+](json|xml|yaml)\b/.test(mediaType)
    ? { type: 'text', text: `File ${name}:\n${new TextDecoder().decode(bytes)}` }
    : { type: 'file', filename: name, mediaType, data: bytes };
}
