import { messageOf } from '@greenroom/engine';
import { receivedFile, type ReceivedFile } from '@greenroom/nodes';
import { MIB, unfitValue, type JsonObject } from '@greenroom/workflow';
import type { FetchMessageObject, ImapFlow, MessageAddressObject } from 'imapflow';
import { parseInThread } from '../parsing/thread.js';

export interface ReadMessage {
  readonly output: JsonObject;
  readonly files: ReceivedFile[];
  /** Why only its headers could be read. */
  readonly error?: string;
}

const MAX_HEADER_LENGTH = 10_000;
const MAX_ADDRESSES = 500;

/** The trigger's output for a message, given its envelope. Nothing, if it has been deleted meanwhile. */
export async function readMessage(
  client: ImapFlow,
  message: FetchMessageObject,
  maxSizeMb: number,
  signal: AbortSignal,
): Promise<ReadMessage | undefined> {
  const isTooLarge = (message.size ?? 0) > maxSizeMb * MIB;
  const query = { headers: ['references'], source: !isTooLarge };
  const fetched = (await client.fetchAll([message.uid], query, { uid: true })).find(({ headers }) => headers);
  if (!fetched) return undefined;

  const bare = headersOf(message, fetched.headers?.toString());
  const unread = (error: string): ReadMessage => ({ output: { ...bare, error }, files: [], error });
  if (!fetched.source) return unread(`it is larger than the limit of ${maxSizeMb} MiB`);
  try {
    const { attachments, ...content } = await parseInThread('mail', fetched.source, signal);
    const files = await Promise.all(attachments.map(({ bytes, ...sent }) => receivedFile(bytes, sent)));
    const output = { ...bare, ...content, attachments: files.map(({ info }) => info) };
    const unfit = unfitValue(output);
    return unfit ? unread(`its text ${unfit}`) : { output, files };
  } catch (error) {
    signal.throwIfAborted();
    return unread(messageOf(error));
  }
}

/** The server has parsed these, so even a message that we cannot parse has them. */
function headersOf({ envelope = {}, internalDate }: FetchMessageObject, references = ''): JsonObject {
  const { from = [], to = [], cc = [], replyTo = [], subject = '', messageId, inReplyTo } = envelope;
  const [sender = null] = addressesOf(from);
  return {
    sender,
    sender_name: clipped(from[0]?.name) || null,
    to: addressesOf(to),
    cc: addressesOf(cc),
    reply_to: addressesOf(replyTo)[0] ?? sender,
    subject: clipped(subject),
    body: '',
    html: null,
    message_id: clipped(messageId) || null,
    // RFC 5322 3.6.4: References starts with the first message of the thread.
    thread_id: (firstIdIn(references) ?? firstIdIn(inReplyTo) ?? clipped(messageId)) || null,
    received_at: internalDate instanceof Date ? internalDate.toISOString() : null,
    attachments: [],
    error: null,
  };
}

function addressesOf(list: readonly MessageAddressObject[]): string[] {
  return list.slice(0, MAX_ADDRESSES).flatMap(({ address }) => clipped(address) || []);
}

function firstIdIn(header: string | undefined): string | undefined {
  return /<[^<>\s]+>/.exec(clipped(header))?.[0];
}

function clipped(header = ''): string {
  return header.slice(0, MAX_HEADER_LENGTH);
}
