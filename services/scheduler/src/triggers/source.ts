import type { Turn } from './turn.js';

/** What starts the runs of one type of trigger. */
export interface Source {
  /** Starts the runs that are due, and gives the time of the next turn. Any part of a turn may be done twice. */
  take(turn: Turn): Promise<number>;
  /** How soon a turn that failed is taken again. It doubles with each of the next three failures. */
  retryMs(turn: Turn): number;
}

/** A poll that failed is tried again within a minute, however seldom the trigger polls. */
export function pollRetryMs({ everySeconds }: { everySeconds: number }): number {
  return Math.min(everySeconds, 60) * 1_000;
}
