import type { Runner } from '@greenroom/engine';
import type { HeldLease } from './held-lease.js';
import type { RunLoader } from './run-loader.service.js';

/** One run on this executor, from its claim until it is let go. */
export class HostedRun {
  /** Resolves once the run has committed progress, and so is not what killed its earlier workers; or has left. */
  readonly cleared: Promise<void>;
  /** Rejects if the run was dropped instead of let go. */
  readonly left: Promise<void>;
  private runner: Runner | undefined;
  private leaving = false;

  constructor(
    readonly lease: HeldLease,
    loader: RunLoader,
  ) {
    let clear = (): void => undefined;
    this.cleared = new Promise((resolve) => (clear = resolve));
    this.left = this.run(loader, clear).finally(clear);
  }

  /** Renews the lease and passes on any messages. A failure is not fatal: the lease outlasts several tries. */
  async checkIn(): Promise<void> {
    const messages = await this.lease.renew().catch(() => []);
    this.runner?.deliver(messages);
  }

  /** Lets the nodes at work finish, then gives the run back. */
  yield(): void {
    this.leaving = true;
    this.runner?.yield();
  }

  private async run(loader: RunLoader, onAdvance: () => void): Promise<void> {
    const { signal } = this.lease.lost;
    const runner = await loader.load(this.lease, onAdvance);
    signal.throwIfAborted();
    signal.addEventListener('abort', () => runner.abandon(signal.reason));
    this.runner = runner;
    if (this.leaving) runner.yield();
    await runner.run();
  }
}
