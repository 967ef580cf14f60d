import { INBOX, SHARES, WORK, type bus } from '@greenroom/contracts';
import { Bus, CONFIG, Lifetime, Log, pause } from '@greenroom/platform';
import { Inject, Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import type { ExecutorConfig } from '../executor.config.js';
import { SessionAffinity } from '../workers/session-affinity.service.js';
import { Drivers } from './drivers.service.js';
import { HeldLease, LeaseLost } from './held-lease.js';
import { HostedRun } from './hosted-run.js';
import { SchedulerLink } from './scheduler-link.service.js';

const CHECK_IN_MS = 200;
/** How long nodes at work may hold up a stop. Their runs are then dropped, and taken over when the leases expire. */
const DRAIN_MS = 15_000;
const MESSAGES_IN_HAND = 32;

/** Takes runs from the work queue while it has room, and keeps their leases. */
@Injectable()
export class Host implements OnApplicationBootstrap {
  private readonly runs = new Set<HostedRun>();
  private readonly checkingIn = new Set<HostedRun>();
  /** Claims under way, which count as runs. */
  private readonly claims = new Set<Promise<unknown>>();
  private reserved = false;
  private readonly waiting: (() => void)[] = [];

  constructor(
    private readonly bus: Bus,
    private readonly link: SchedulerLink,
    private readonly drivers: Drivers,
    private readonly affinity: SessionAffinity,
    private readonly lifetime: Lifetime,
    private readonly log: Log,
    @Inject(CONFIG) private readonly config: ExecutorConfig,
  ) {}

  onApplicationBootstrap(): void {
    const concurrency = Math.min(MESSAGES_IN_HAND, this.config.GREENROOM_EXECUTOR_CAPACITY);
    this.bus.read(WORK, {
      concurrency,
      handle: (work) => (work.alone ? this.takeAlone(work) : this.takeOrOffer(work)),
    });
    this.bus.read(SHARES, { concurrency: this.config.GREENROOM_CHUNK_SLOTS, handle: (work) => this.takeShare(work) });
    this.bus.listen(INBOX, ({ executionId }) => {
      for (const run of this.runs) if (run.lease.terms.executionId === executionId) void run.checkIn();
    });
    this.affinity.start((id) => this.lifetime.track('taking a turn', this.take([id])));
    const heartbeat = setInterval(() => this.renewLeases(), CHECK_IN_MS);
    this.lifetime.signal.addEventListener('abort', () => {
      this.lifetime.track(
        'draining',
        this.drain().finally(() => clearInterval(heartbeat)),
      );
    });
  }

  private async takeOrOffer({ executionIds }: bus.Work): Promise<void> {
    const offers = executionIds.map((id) => this.affinity.offer(id)?.then(() => this.take([id])));
    const others = executionIds.filter((_, position) => !offers[position]);
    await Promise.all([this.take(others), ...offers.filter((offer) => offer !== undefined)]);
  }

  private async take(executionIds: readonly string[]): Promise<void> {
    const claims: Promise<unknown>[] = [];
    try {
      for (const id of executionIds) {
        while (this.reserved || this.runs.size + this.claims.size >= this.config.GREENROOM_EXECUTOR_CAPACITY)
          await this.change();
        claims.push(this.claim(id));
      }
    } finally {
      await Promise.all(claims);
    }
  }

  /** Its slot stays taken until it has left. It needs no other room, so runs that wait for shares cannot keep them out. */
  private async takeShare({ executionIds: [id = ''] }: bus.Work): Promise<void> {
    while (this.reserved) await this.change();
    await (await this.claim(id))?.left.catch(() => undefined);
  }

  /** The other runs are given back, and none is taken until this one has moved on. */
  private async takeAlone({ executionIds: [id = ''] }: bus.Work): Promise<void> {
    while (this.reserved) await this.change();
    this.reserved = true;
    try {
      await this.evacuate();
      await (
        await this.claim(id)
      )?.cleared;
    } finally {
      this.reserved = false;
      this.announceChange();
    }
  }

  private claim(id: string): Promise<HostedRun | undefined> {
    this.lifetime.signal.throwIfAborted();
    const claim = this.link
      .claim(id)
      .then((grant) => grant && this.host(new HeldLease(this.link, grant)))
      .finally(() => {
        this.claims.delete(claim);
        this.announceChange();
      });
    this.claims.add(claim);
    claim.catch(() => undefined); // Its caller may be waiting for room, and sees the failure later.
    return claim;
  }

  private host(lease: HeldLease): HostedRun {
    const run = new HostedRun(lease, this.drivers);
    const fields = { executionId: lease.terms.executionId };
    this.runs.add(run);
    void run.left
      .catch((error: unknown) => {
        if (error instanceof LeaseLost || lease.lost.signal.aborted)
          this.log.warn('dropped a run', lease.lost.signal.reason, fields);
        else this.log.error('a run broke its worker', error, fields);
      })
      .then(() => {
        this.runs.delete(run);
        this.announceChange();
      });
    return run;
  }

  private renewLeases(): void {
    for (const run of this.runs) {
      if (!run.lease.needsRenewing || this.checkingIn.has(run)) continue;
      this.checkingIn.add(run);
      void run.checkIn().then(() => this.checkingIn.delete(run));
    }
  }

  private async evacuate(): Promise<void> {
    await Promise.allSettled(this.claims);
    for (const run of this.runs) run.yield();
    await Promise.allSettled([...this.runs].map(({ left }) => left));
  }

  private async drain(): Promise<void> {
    this.announceChange();
    const done = new AbortController();
    void pause(DRAIN_MS, done.signal).then(() => {
      for (const run of this.runs) run.lease.drop('the executor is stopping');
    });
    await this.evacuate();
    done.abort();
  }

  /** Resolves when there may be room. Throws once the executor is stopping, so that the work goes back to the queue. */
  private async change(): Promise<void> {
    this.lifetime.signal.throwIfAborted();
    await new Promise<void>((resolve) => this.waiting.push(resolve));
  }

  private announceChange(): void {
    for (const wake of this.waiting.splice(0)) wake();
  }
}
