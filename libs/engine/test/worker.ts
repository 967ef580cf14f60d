import { decode, encode } from '@greenroom/workflow';
import { Runner } from '../src/index.js';
import { catalog, programOf } from './nodes.js';

/** One worker's turn with a run. `past` is an earlier turn, or `{entries}`; entries go through the codec, as stored ones do. */
export function startWorker(
  document,
  { input = {}, http = async ({ url }) => url, script, past, inbox = [], parks = false, onCommit, connections } = {},
) {
  const entries = [...(past?.entries ?? [])];
  const commits = [];
  const spans = [];
  const logs = [];
  const journal = {
    parks,
    async append(commit) {
      const unread = (await onCommit?.(commit, runner)) ?? [];
      commits.push(commit);
      entries.push(...commit.entries.map((entry) => decode(encode(entry))));
      for (const span of commit.trace.spans) spans[span.position] = decode(encode(span));
      logs.push(...commit.trace.logs);
      return { inbox: unread };
    },
  };
  const runner = new Runner(
    { id: 'run', kind: script ? 'test' : 'production', program: programOf(document), trigger: 't', input, script },
    { catalog, journal, connections, io: { http, checkAnswer: async () => undefined } },
    {
      entries: [...entries],
      inbox: inbox.map((message, id) => ({ id: `${entries.length}-${id}`, ...message })),
      retrace: true,
    },
  );
  const done = runner.run().then((stop) => ({ stop, ...stop.result, entries, commits, spans, logs }));
  return { runner, entries, done };
}

export const work = (document, options) => startWorker(document, options).done;

export const states = ({ nodes }) =>
  Object.fromEntries(Object.entries(nodes).map(([id, { status, skipReason }]) => [id, skipReason ?? status]));
