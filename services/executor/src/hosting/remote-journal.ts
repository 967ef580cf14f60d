import { scheduler } from '@greenroom/contracts';
import type { Commit, Journal, Receipt, Stop } from '@greenroom/engine';
import { packEntries, type Packer, type StoredResult } from '@greenroom/runs';
import { encode } from '@greenroom/workflow';
import { partsOf } from '../tracing/trace-parts.js';
import type { TracePublisher } from '../tracing/trace-publisher.service.js';
import type { HeldLease } from './held-lease.js';

const STOPS = {
  ended: scheduler.StopType.STOP_TYPE_ENDED,
  parked: scheduler.StopType.STOP_TYPE_PARKED,
  paused: scheduler.StopType.STOP_TYPE_PAUSED,
  yielded: scheduler.StopType.STOP_TYPE_YIELDED,
} as const;

/** A list of executions shows the error. The whole of it is in the result. */
const MAX_LISTED_ERROR = 10_000;

/** A run's journal in the scheduler. Large values go first, then the commit, and only then the spans. */
export class RemoteJournal implements Journal {
  readonly parks = true;
  private number: number;

  constructor(
    private readonly lease: HeldLease,
    private readonly packer: Packer,
    private readonly publisher: TracePublisher,
    private readonly onAdvance: () => void,
  ) {
    this.number = lease.terms.commits;
  }

  async append(commit: Commit): Promise<Receipt> {
    const { lease, packer } = this;
    const { trace, stop } = commit;
    const request = this.requestFor(commit);
    const parts = partsOf(lease.terms, trace, stop?.type === 'ended' ? stop.traceSize : undefined, packer);
    await lease.persist(() => packer.upload());
    const inbox = await lease.append(request);
    this.number += 1;
    if (request.advances) this.onAdvance();
    await this.publisher.publish(parts);
    return { inbox };
  }

  private requestFor({ entries, progress, questions, consumed, reply, stop }: Commit): scheduler.Commit {
    const { executionId, epoch, kind } = this.lease.terms;
    return {
      executionId,
      epoch,
      number: this.number,
      entriesPacked: packEntries(this.packer, entries),
      advances: entries.some(({ type }) => type !== 'effect-started'),
      startedAt: entries[0]?.at,
      done: progress.done,
      questions: [...questions].map(([task, question]) => ({
        task,
        // A test's deadlines are in virtual time.
        questionJson: question && encode(kind === 'test' ? { ...question, deadline: undefined } : question),
      })),
      consumed: [...consumed],
      replyPacked: reply && this.packer.pack(reply),
      stop: stop ? STOPS[stop.type] : scheduler.StopType.STOP_TYPE_UNSPECIFIED,
      wakeAt: stop?.type === 'parked' ? stop.wakeAt : undefined,
      ending: stop?.type === 'ended' ? this.endingOf(stop) : undefined,
    };
  }

  private endingOf({ result, at, traceSize }: Extract<Stop, { type: 'ended' }>): scheduler.Ending {
    const { status, resumable, ...stored } = result;
    return {
      status,
      errorJson: encode(stored.error?.slice(0, MAX_LISTED_ERROR) ?? null),
      resultPacked: this.packer.pack(stored satisfies StoredResult),
      resumable,
      at,
      traceLogs: traceSize.logs,
    };
  }
}
