import type { LogLine } from '../api/types';

export interface Token {
  readonly nodeId: string;
  readonly task: string;
  readonly call: string;
  readonly offset: number;
  readonly text: string;
}

export interface Heard {
  readonly lines: readonly LogLine[];
  /** The text of each call to a model. */
  readonly calls: ReadonlyMap<string, { readonly nodeId: string; readonly text: string }>;
}

export const NOTHING_HEARD: Heard = { lines: [], calls: new Map() };

/** A stream that is opened again repeats its lines, and a call that starts over repeats its offsets. */
export function withEvents(heard: Heard, lines: readonly LogLine[], tokens: readonly Token[]): Heard {
  const last = heard.lines.at(-1)?.sequence ?? 0;
  const fresh = lines.filter(({ sequence }) => sequence > last);
  const calls = new Map(heard.calls);
  for (const { nodeId, task, call, offset, text } of tokens) {
    const key = `${task} ${call}`;
    calls.set(key, { nodeId, text: (calls.get(key)?.text ?? '').slice(0, offset) + text });
  }
  return {
    lines: fresh.length > 0 ? heard.lines.concat(fresh) : heard.lines,
    calls: tokens.length > 0 ? calls : heard.calls,
  };
}

export function streamsOf(calls: Heard['calls']): Map<string, string> {
  const streams = new Map<string, string>();
  for (const { nodeId, text } of calls.values())
    streams.set(nodeId, [streams.get(nodeId) ?? [], text].flat().join('\n\n'));
  return streams;
}
