import { SHARES, WORK, type bus } from '@greenroom/contracts';
import { Bus, Database, Lifetime } from '@greenroom/platform';
import { Injectable } from '@nestjs/common';
import type { Ready } from './admit.js';

/** Few enough that a burst spreads over the executors. */
const RUNS_PER_MESSAGE = 16;
/** A run may be what kills its worker. After this many deaths it gets one to itself, so that no other is blamed. */
export const DEATHS_BEFORE_ALONE = 2;

/** Tells the executors of runs that are ready. Nothing depends on it: the sweeper repeats what was not claimed. */
@Injectable()
export class Dispatcher {
  constructor(
    private readonly bus: Bus,
    private readonly database: Database,
    private readonly lifetime: Lifetime,
  ) {}

  dispatch(runs: readonly Ready[]): void {
    const ids = runs
      .filter(({ deaths, parent_id }) => deaths < DEATHS_BEFORE_ALONE && !parent_id)
      .map(({ execution_id }) => execution_id);
    for (let start = 0; start < ids.length; start += RUNS_PER_MESSAGE) {
      this.send({ executionIds: ids.slice(start, start + RUNS_PER_MESSAGE), alone: false });
    }
    for (const { execution_id, deaths, parent_id } of runs) {
      if (deaths >= DEATHS_BEFORE_ALONE) this.send({ executionIds: [execution_id], alone: true });
      else if (parent_id) this.send({ executionIds: [execution_id], alone: false }, SHARES);
    }
  }

  private send(work: bus.Work, queue = WORK): void {
    const sent = this.bus.send(queue, work).catch(async (error: unknown) => {
      await this.database.query(
        `update scheduler.active set undelivered = true where execution_id = any(array(
           select execution_id from scheduler.active where execution_id = any($1::uuid[]) and state = 'ready' for update skip locked
         ))`,
        [work.executionIds],
      );
      throw error;
    });
    this.lifetime.track('dispatching', sent);
  }
}
