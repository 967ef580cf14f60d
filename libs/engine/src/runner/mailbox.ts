/** The runner's work, done one piece at a time and in order, however it arrives. */
export class Mailbox {
  private incoming: (() => void)[] = [];
  private outgoing: (() => void)[] = [];
  private wake: (() => void) | undefined;

  get isEmpty(): boolean {
    return this.incoming.length + this.outgoing.length === 0;
  }

  post(work: () => void): void {
    this.incoming.push(work);
    this.wake?.();
  }

  take(): (() => void) | undefined {
    if (this.outgoing.length === 0) [this.incoming, this.outgoing] = [this.outgoing, this.incoming.reverse()];
    return this.outgoing.pop();
  }

  /** Resolves when there is work. */
  async arrival(): Promise<void> {
    if (this.isEmpty) await new Promise<void>((resolve) => (this.wake = resolve));
    this.wake = undefined;
  }
}
