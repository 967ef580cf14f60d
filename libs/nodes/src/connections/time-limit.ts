import { messageOf, NodeError, type Caller } from '@greenroom/engine';

/** Talks to a remote side for at most `seconds`, if given, and puts `called` before the message of any failure. */
export async function within<Result>(
  seconds: number | undefined,
  { signal, hide, setInDoubt }: Caller,
  called: string,
  work: (caller: Caller) => Promise<Result>,
): Promise<Result> {
  const limit = seconds === undefined ? undefined : AbortSignal.timeout(seconds * 1_000);
  try {
    return await work({ signal: limit ? AbortSignal.any([signal, limit]) : signal, hide, setInDoubt });
  } catch (error) {
    const message = limit?.aborted ? `timed out after ${seconds ?? 0} s` : messageOf(firstCause(error));
    throw new NodeError(`${called}: ${message}`, error instanceof NodeError ? error.retry : {});
  }
}

/** When a name has several addresses and all fail, Node's error has no message of its own. */
export function firstCause(error: unknown): unknown {
  return (error as Partial<AggregateError>).errors?.[0] ?? error;
}

/** The limit for `within`: none where the node has its own, which the engine applies. */
export function unlessLimited({ timeoutSeconds }: { timeoutSeconds?: number }, seconds: number): number | undefined {
  return timeoutSeconds === undefined ? seconds : undefined;
}

/** Stops waiting for work that cannot be aborted. */
export function abortable<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason as Error);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}
