import { setTimeout } from 'node:timers/promises';

const LONGEST_PAUSE_MS = 250;

/** Looks until `look` gives something: often at first, since most runs are quick. */
export async function poll<Result>(look: () => Promise<Result | undefined>): Promise<Result> {
  for (let pauseMs = 10; ; pauseMs = Math.min(1.5 * pauseMs, LONGEST_PAUSE_MS)) {
    await setTimeout(pauseMs);
    const result = await look();
    if (result !== undefined) return result;
  }
}
