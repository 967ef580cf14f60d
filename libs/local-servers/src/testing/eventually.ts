import { setTimeout as sleep } from 'node:timers/promises';

export interface EventuallyOptions {
  timeoutMs?: number;
  intervalMs?: number;
}

/**
 * Calls `check` until it neither throws nor returns `false`, and returns what it returned. At the deadline it throws
 * the last failure, even if a call is still under way.
 */
export async function eventually<T>(
  check: () => T | Promise<T>,
  { timeoutMs = 15_000, intervalMs = 20 }: EventuallyOptions = {},
): Promise<Exclude<T, false>> {
  let failure: unknown = new Error(`The check did not finish within ${timeoutMs} ms`);
  let timer: NodeJS.Timeout | undefined;
  const expired = Symbol('expired');
  const deadline = new Promise<typeof expired>((resolve) => (timer = setTimeout(resolve, timeoutMs, expired)));
  try {
    do {
      try {
        const result = await Promise.race([check(), deadline]);
        if (result === expired) break;
        if (result !== false) return result as Exclude<T, false>;
        failure = new Error(`The check was still false after ${timeoutMs} ms: ${check.toString()}`);
      } catch (error) {
        failure = error;
      }
    } while ((await Promise.race([sleep(intervalMs), deadline])) !== expired);
    throw failure;
  } finally {
    clearTimeout(timer);
  }
}
