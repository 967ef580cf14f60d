import type { Driver, Drivers } from './drivers.service.js';
import type { HeldLease } from './held-lease.js';

/** One run on this executor, from its claim until it is let go. */
export class HostedRun {
  /** Resolves once the run has committed progress, and so is not what killed its earlier workers; or has left. */
  readonly cleared: Promise<void>;
  /** Rejects if the run was dropped instead of let go. */
  readonly left: Promise<void>;
  private driver: Driver | undefined;
  private leaving = false;

  constructor(
    readonly lease: HeldLease,
    drivers: Drivers,
  ) {
    let clear = (): void => undefined;
    this.cleared = new Promise((resolve) => (clear = resolve));
    this.left = this.run(drivers, clear).finally(clear);
  }

  /** Renews the lease and passes on any messages. A failure is not fatal: the lease outlasts several tries. */
  async checkIn(): Promise<void> {
    const messages = await this.lease.renew().catch(() => []);
    this.driver?.deliver(messages);
  }

  /** Lets the nodes at work finish, then gives the run back. */
  yield(): void {
    this.leaving = true;
    this.driver?.yield();
  }

  private async run(drivers: Drivers, onCleared: () => void): Promise<void> {
    const { signal } = this.lease.lost;
    const driver = await drivers.for(this.lease, onCleared);
    signal.throwIfAborted();
    signal.addEventListener('abort', () => driver.abandon(signal.reason));
    this.driver = driver;
    if (this.leaving) driver.yield();
    await driver.run();
  }
}
