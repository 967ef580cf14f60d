/** Lets tasks sleep until another has news for them. A ring that finds nobody waiting is kept for the next wait. */
export class Bell {
  private rung = false;
  private readonly sleepers = new Set<() => void>();

  readonly ring = (): void => {
    this.rung = this.sleepers.size === 0;
    for (const wake of this.sleepers) wake();
  };

  /** True if it was rung; false if the time ran out or the signal aborted first. */
  wait(timeoutMs: number, signal?: AbortSignal): Promise<boolean> {
    const { rung } = this;
    this.rung = false;
    if (rung || signal?.aborted) return Promise.resolve(rung);

    return new Promise((resolve) => {
      const end = (wasRung: boolean): void => {
        clearTimeout(timeout);
        signal?.removeEventListener('abort', giveUp);
        this.sleepers.delete(wake);
        resolve(wasRung);
      };
      const wake = (): void => end(true);
      const giveUp = (): void => end(false);
      const timeout = setTimeout(giveUp, Math.min(timeoutMs, LONGEST_TIMER_MS));
      signal?.addEventListener('abort', giveUp);
      this.sleepers.add(wake);
    });
  }
}

/** A longer timer fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;
