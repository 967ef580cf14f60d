import type { scheduler } from '@greenroom/contracts';
import { CONFIG, Database } from '@greenroom/platform';
import { Inject, Injectable } from '@nestjs/common';
import { laneOf } from '../executions/submit.js';
import type { SchedulerConfig } from '../scheduler.config.js';

/** How long a count is gone by: so how soon room is noticed, and what other replicas have added. */
const TRUST_MS = 500;

interface Depth {
  readonly counted: number;
  /** What this replica has let in since. */
  added: number;
}

/** Bounds how many runs wait to start in a lane. The runs that have no lane count together. */
@Injectable()
export class Backlog {
  private readonly depths = new Map<string | null, Depth>();
  private clearedAt = 0;

  constructor(
    private readonly database: Database,
    @Inject(CONFIG) private readonly config: SchedulerConfig,
  ) {}

  /** Why each is turned away that is. The others must be stored before the next call. */
  async refusalsAmong(submissions: readonly scheduler.Submission[]): Promise<Map<scheduler.Submission, string>> {
    const limit = this.config.GREENROOM_MAX_QUEUED_RUNS;
    const refusable = submissions.filter(({ refusable }) => refusable);
    await this.update(refusable.map(laneOf), limit);
    const refusals = new Map<scheduler.Submission, string>();
    for (const submission of refusable) {
      const depth = this.depths.get(laneOf(submission)) as Depth;
      if (depth.counted + depth.added < limit) depth.added += 1;
      else
        refusals.set(submission, `the limit of ${limit} runs are already waiting to start (GREENROOM_MAX_QUEUED_RUNS)`);
    }
    return refusals;
  }

  /** Counting takes time in proportion to the depth, so it is done only when the last count could mislead. */
  private async update(lanes: readonly (string | null)[], limit: number): Promise<void> {
    if (performance.now() - this.clearedAt > TRUST_MS) {
      this.depths.clear();
      this.clearedAt = performance.now();
    }
    // What was added may have started long since. That matters little if the lane was all but full without it.
    const isInDoubt = (depth?: Depth): boolean =>
      !depth || (depth.added > limit / 100 && depth.counted + depth.added + lanes.length > limit);
    const doubtful = [...new Set(lanes)].filter((lane) => isInDoubt(this.depths.get(lane)));
    if (doubtful.length === 0) return;
    const rows = await this.database.frequent.query<{ lane: string | null; counted: number }>(
      `select lane, case when lane is null
         then (select count(*) from scheduler.active where state = 'ready' and lane is null)
         else (select count(*) from scheduler.active where lane = l.lane and state = 'queued')
           + (select count(*) filter (where state = 'ready') from scheduler.active where lane = l.lane and holds_slot)
       end::int as counted from unnest($1::text[]) l (lane)`,
      [doubtful],
    );
    for (const { lane, counted } of rows) this.depths.set(lane, { counted, added: 0 });
  }
}
