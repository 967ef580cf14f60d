import { z } from 'zod';
import { SESSION_LIMITS } from './limits.js';

export const sessionModeSchema = z
  .enum(['test', 'live', 'public'])
  .describe('`test` runs the draft. `live` and `public` run the deployed version, with a key and without one');

const messageId = z
  .string()
  .min(1)
  .max(200)
  .describe('Chosen by the client. A message whose id is known does not run again');
const text = z.string().max(SESSION_LIMITS.textLength);
const speak = z.boolean().optional().describe('Has the answer spoken too');

const attachmentSchema = z.union(
  [
    z.strictObject({ name: z.string(), mediaType: z.string().optional(), base64: z.base64() }),
    z.object({ id: z.string() }),
  ],
  { error: 'must be {name, mediaType, base64}, or {id} of an uploaded file' },
);

/** What a client sends, as JSON text. The first is `open` or `resume`. Binary frames are audio, after `listen`. */
export const commandSchema = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('open'),
    workflowId: z.string(),
    mode: sessionModeSchema,
    trigger: z.string().optional().describe('Which chat trigger, if there are several'),
  }),
  z.strictObject({
    type: z.literal('resume'),
    session: z.uuid(),
    key: z.string().optional().describe('Of a public session, from its `ready`'),
    after: z.int32().min(0).optional().describe('The last `seq` seen. Without it, the transcript so far is sent'),
  }),
  z.strictObject({
    type: z.literal('message'),
    id: messageId,
    text,
    attachments: z.array(attachmentSchema).max(SESSION_LIMITS.attachments).optional(),
    speak,
  }),
  z.strictObject({ type: z.literal('stop') }),
  z.strictObject({
    type: z.literal('rerun'),
    turn: z
      .uuid()
      .describe('This turn and those after it leave the history, and the state that they wrote is taken back'),
    id: messageId.optional().describe('With an id, its message is sent again under that id'),
    text: text.optional().describe('In place of its text'),
  }),
  z.strictObject({ type: z.literal('clear') }),
  z.strictObject({
    type: z.literal('listen'),
    sampleRate: z.int().min(8_000).max(48_000).describe('Of the frames that follow: 16-bit little-endian mono PCM'),
  }),
  z.strictObject({ type: z.literal('listen.end') }),
]);

export type SessionMode = z.output<typeof sessionModeSchema>;
export type Command = z.output<typeof commandSchema>;
export type CommandOf<Type extends Command['type']> = Extract<Command, { type: Type }>;
