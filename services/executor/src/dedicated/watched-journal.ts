import type { Commit, Journal, Receipt } from '@greenroom/engine';
import { advances } from '../hosting/remote-journal.js';

/** A worker's way to its run's journal. The run has stopped when the journal says so, and not when the worker does. */
export class WatchedJournal implements Journal {
  readonly parks = true;
  readonly stopped: Promise<undefined>;
  private announceStop = (): void => undefined;
  private isStopped = false;
  private appending: Promise<Receipt> | undefined;

  constructor(
    private readonly journal: Journal,
    private readonly onAdvance: () => void,
  ) {
    // A turn later, so that the worker has its receipt first.
    this.stopped = new Promise((resolve) => (this.announceStop = () => void setImmediate(resolve, undefined)));
  }

  async append(commit: Commit): Promise<Receipt> {
    if (this.appending || this.isStopped) throw new Error('the worker committed out of turn');
    this.appending = this.appendAndWatch(commit);
    return this.appending.finally(() => (this.appending = undefined));
  }

  /** Waits for a commit that is under way, since that may be the one with which the run stops. */
  async hasStopped(): Promise<boolean> {
    await this.appending?.catch(() => undefined);
    return this.isStopped;
  }

  private async appendAndWatch(commit: Commit): Promise<Receipt> {
    const receipt = await this.journal.append(commit);
    const { stop } = commit;
    if (advances(commit.entries)) this.onAdvance();
    this.isStopped =
      stop !== undefined && (receipt.inbox.length === 0 || (stop.type !== 'parked' && stop.type !== 'paused'));
    if (this.isStopped) this.announceStop();
    return receipt;
  }
}
