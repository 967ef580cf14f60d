import type { JsonObject } from '@greenroom/workflow/values';

export interface History {
  readonly document: JsonObject;
  readonly past: readonly JsonObject[];
  readonly future: readonly JsonObject[];
  readonly lastEdit?: { readonly subject: string; readonly at: number };
}

const MOST_UNDOS = 200;
const PAUSE_MS = 1_000;

/** Edits of one subject that follow without a pause, as keystrokes do, are undone together. */
export function edited(history: History, document: JsonObject, subject: string | undefined, at: number): History {
  const { lastEdit, past } = history;
  if (document === history.document) return history;
  const continues = lastEdit !== undefined && lastEdit.subject === subject && at - lastEdit.at < PAUSE_MS;
  return {
    document,
    past: continues ? past : [...past, history.document].slice(-MOST_UNDOS),
    future: [],
    lastEdit: subject === undefined ? undefined : { subject, at },
  };
}

export function undone(history: History): History {
  const { document, past, future } = history;
  const previous = past.at(-1);
  return previous
    ? { document: previous, past: past.slice(0, -1), future: [document, ...future], lastEdit: undefined }
    : history;
}

export function redone(history: History): History {
  const [next, ...future] = history.future;
  return next ? { document: next, past: [...history.past, history.document], future, lastEdit: undefined } : history;
}
