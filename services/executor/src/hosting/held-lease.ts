import type { scheduler } from '@greenroom/contracts';
import type { Message, MessageBody } from '@greenroom/engine';
import { persist } from '@greenroom/platform';
import { decodeAs } from '@greenroom/workflow';
import type { Grant, SchedulerLink } from './scheduler-link.service.js';

export class LeaseLost extends Error {
  override readonly name = 'LeaseLost';
}

/** This executor's right to one run. */
export class HeldLease {
  readonly terms: scheduler.Lease;
  /** Aborts with a LeaseLost once the run is no longer this executor's. */
  readonly lost = new AbortController();
  /** When the last call that renewed it was sent, on the monotonic clock. */
  private renewedAt: number;
  private readonly leaseMs: number;

  constructor(
    private readonly link: SchedulerLink,
    { lease, leaseMs, askedAt }: Grant,
  ) {
    this.terms = lease;
    this.leaseMs = leaseMs;
    this.renewedAt = askedAt;
  }

  get needsRenewing(): boolean {
    return this.age > this.leaseMs / 5;
  }

  /** Gives the run's unread messages. */
  renew(): Promise<Message[]> {
    const { executionId, epoch } = this.terms;
    return this.through(() => this.link.renew({ executionId, epoch }));
  }

  /** Resolves only while the lease still has time to run, so that an effect is not begun on one that may have moved. */
  async append(commit: scheduler.Commit): Promise<Message[]> {
    const inbox = await this.persist(() => this.through(() => this.link.append(commit)));
    while (!commit.stop && this.age > this.leaseMs / 2) await this.persist(() => this.renew());
    return inbox;
  }

  /** Outlasts a restart of the scheduler or its database. */
  persist<Result>(call: () => Promise<Result>): Promise<Result> {
    return persist(call, this.lost.signal);
  }

  drop(why: string): void {
    this.lost.abort(new LeaseLost(why));
  }

  private get age(): number {
    return performance.now() - this.renewedAt;
  }

  private async through(call: () => Promise<scheduler.Standing>): Promise<Message[]> {
    const sentAt = performance.now();
    const { held, inbox } = await call();
    if (!held) this.drop('its lease has moved');
    this.lost.signal.throwIfAborted();
    this.renewedAt = Math.max(this.renewedAt, sentAt);
    return messagesOf(inbox);
  }
}

export function messagesOf(inbox: readonly scheduler.InboxMessage[]): Message[] {
  return inbox.map(({ id, bodyJson }) => ({ id, ...decodeAs<MessageBody>(bodyJson) }));
}
