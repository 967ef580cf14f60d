import { EventEmitter, once } from 'node:events';

/** Keeps what arrives until it is taken. A taker that gives up takes nothing with it. */
export class Inbox<Item> {
  private readonly items: Item[] = [];
  private readonly changes = new EventEmitter();
  private hasEnded = false;

  put(item: Item): void {
    this.items.push(item);
    this.changes.emit('change');
  }

  end(): void {
    this.hasEnded = true;
    this.changes.emit('change');
  }

  /** Gives nothing if no more will come, or the signal aborts. */
  async take(signal?: AbortSignal): Promise<Item | undefined> {
    while (this.items.length === 0 && !this.hasEnded && !signal?.aborted)
      await once(this.changes, 'change', { signal }).catch(() => undefined);
    return signal?.aborted ? undefined : this.items.shift();
  }
}
