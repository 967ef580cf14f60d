/** Lets one task sleep until another has news for it. A ring that comes first is not missed. */
export class Bell {
  private rung = false;
  private wake: (() => void) | undefined;

  readonly ring = (): void => {
    this.rung = true;
    this.wake?.();
  };

  /** True if it was rung; false if the time ran out or the signal aborted first. */
  async wait(timeoutMs: number, signal?: AbortSignal): Promise<boolean> {
    if (!this.rung && !signal?.aborted) {
      const timeout = setTimeout(() => this.wake?.(), timeoutMs);
      const stop = (): void => this.wake?.();
      signal?.addEventListener('abort', stop);
      await new Promise<void>((resolve) => (this.wake = resolve));
      signal?.removeEventListener('abort', stop);
      clearTimeout(timeout);
    }
    const { rung } = this;
    this.rung = false;
    return rung;
  }
}
