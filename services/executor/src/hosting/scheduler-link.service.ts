import type { scheduler } from '@greenroom/contracts';
import { batched, isUnavailable, Peers } from '@greenroom/platform';
import { Unpacker } from '@greenroom/runs';
import { Injectable } from '@nestjs/common';

/** The calls that all of an executor's runs make, gathered so that they share round trips and commits. */
@Injectable()
export class SchedulerLink {
  readonly claim = batched(async (executionIds: string[]) => {
    const askedAt = performance.now();
    const { leases, leaseMs } = await this.peers.scheduler.claim({ executionIds });
    const granted = new Map(leases.map((lease) => [lease.executionId, { lease, leaseMs, askedAt }]));
    return executionIds.map((id) => {
      const grant = granted.get(id);
      granted.delete(id); // An id can be here twice.
      return grant;
    });
  });

  readonly append = batched(
    async (commits: scheduler.Commit[]) => (await this.peers.scheduler.append({ commits })).standings,
    { weigh: ({ entriesPacked = '' }) => entriesPacked.length, isolate: (error) => !isUnavailable(error) },
  );

  readonly renew = batched(
    async (leases: scheduler.LeaseId[]) => (await this.peers.scheduler.renew({ leases })).standings,
  );

  constructor(private readonly peers: Peers) {}

  unpackerFor(executionId: string): Unpacker {
    return new Unpacker(this.peers.scheduler, executionId);
  }

  reportWorker(report: scheduler.ReportWorkerRequest): Promise<unknown> {
    return this.peers.scheduler.reportWorker(report);
  }
}

export type Grant = NonNullable<Awaited<ReturnType<SchedulerLink['claim']>>>;
