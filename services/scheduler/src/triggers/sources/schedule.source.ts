import { lastTick, nextTick, scheduleConfig, tickOutput, type ScheduleConfig } from '@greenroom/nodes';
import { Database } from '@greenroom/platform';
import { Injectable } from '@nestjs/common';
import type { Source } from '../source.js';
import type { Turn } from '../turn.js';

/** A tick that is no later than this always runs, so a restart loses none. */
const GRACE_MS = 300_000;
/** With this many of its runs waiting for a slot, a schedule starts no more, and its ticks grow late. */
const MAX_BACKLOG = 100;
const BACKLOG_RETRY_MS = 1_000;

/** Its cursor is the instant up to which every tick has been dealt with. */
@Injectable()
export class ScheduleSource implements Source {
  constructor(private readonly database: Database) {}

  retryMs(): number {
    return 1_000;
  }

  async take(turn: Turn): Promise<number> {
    const config = scheduleConfig.parse(turn.config);
    let tick = nextTick(config, turn.cursor<number>() ?? turn.since);
    if (tick > turn.now) return tick;

    const { unfinished, queued } = await this.backlogOf(turn);
    if (config.overlap === 'skip' && unfinished > 0) {
      await turn.save(turn.now);
      await turn.report(`the tick of ${iso(tick)} was skipped, since an earlier run had not ended`);
      return nextTick(config, turn.now);
    }
    if (queued >= MAX_BACKLOG) {
      await turn.report(`the ticks from ${iso(tick)} on are held back, since ${MAX_BACKLOG} runs wait for a slot`);
      return turn.now + BACKLOG_RETRY_MS;
    }

    const missed = tick;
    tick = firstToRun(config, tick, turn.now - GRACE_MS);
    if (tick > missed) {
      await turn.save(tick - 1);
      await turn.report(`the ticks from ${iso(missed)} until before ${iso(tick)} were missed`);
    }
    let room = config.overlap === 'skip' ? 1 : MAX_BACKLOG - queued;
    for (; tick <= turn.now && room > 0; tick = nextTick(config, tick), room -= 1) {
      await turn.fire(iso(tick), tickOutput(tick, config.timezone));
      await turn.save(tick);
    }
    return tick;
  }

  private async backlogOf({ trigger }: Turn): Promise<{ unfinished: number; queued: number }> {
    const [counts = { unfinished: 0, queued: 0 }] = await this.database.query<{ unfinished: number; queued: number }>(
      `select count(*)::int as unfinished, count(*) filter (where a.state = 'queued')::int as queued
       from scheduler.active a join scheduler.executions e on e.id = a.execution_id
       where e.workflow_id = $1 and e.trigger = $2 and e.kind = 'production' and e.ended_at is null`,
      [trigger.workflow_id, trigger.node_id],
    );
    return counts;
  }
}

/** Passes over those of the ticks up to `cutoff` that are not to run any more. */
function firstToRun(config: ScheduleConfig, tick: number, cutoff: number): number {
  if (tick > cutoff || config.missed === 'all') return tick;
  return config.missed === 'latest' ? lastTick(config, tick - 1, cutoff) : nextTick(config, cutoff);
}

function iso(instant: number): string {
  return new Date(instant).toISOString();
}
