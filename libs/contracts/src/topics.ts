import { BatchEnded, Nudge, RunNotice, TraceBatch, TracesStored, Work } from './generated/greenroom/bus/v1/bus.js';

export interface Codec<Message> {
  encode(message: Message): { finish(): Uint8Array };
  decode(bytes: Uint8Array): Message;
}

/** A JetStream stream. With `one` reader each message is handled once; with `each`, once by every service that reads it. */
export interface Queue<Message> {
  readonly name: string;
  readonly readers: 'one' | 'each';
  readonly codec: Codec<Message>;
}

/** A plain NATS subject: at most once, and only to whoever listens at the time. */
export interface Channel<Message> {
  readonly subject: string;
  readonly codec: Codec<Message>;
}

export const WORK: Queue<Work> = { name: 'work', readers: 'one', codec: Work };
export const SPANS: Queue<TraceBatch> = { name: 'spans', readers: 'one', codec: TraceBatch };
export const TRACES_STORED: Queue<TracesStored> = { name: 'traced', readers: 'each', codec: TracesStored };

/** A leased run has a message in its inbox. */
export const INBOX: Channel<Nudge> = { subject: 'inbox', codec: Nudge };

export function runNotices(executionId: string): Channel<RunNotice> {
  return { subject: `run.${executionId}`, codec: RunNotice };
}

export function batchNotices(batchId: string): Channel<BatchEnded> {
  return { subject: `batch.${batchId}`, codec: BatchEnded };
}

/** The collector has stored more of a run's log. */
export function logNotices(executionId: string): Channel<Nudge> {
  return { subject: `log.${executionId}`, codec: Nudge };
}
