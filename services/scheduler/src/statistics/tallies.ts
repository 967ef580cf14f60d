import { hasEnded, type RunKind, type RunStatus } from '@greenroom/engine';
import type { Sql } from '@greenroom/platform';
import { periodsBetween } from '@greenroom/runs';
import { RECENT } from '../history/facts.js';

/** The runs that are alike in all of its text columns, added up. */
export interface Tally {
  readonly workflow_id: string;
  readonly kind: RunKind;
  readonly trigger: string;
  readonly trigger_type: string;
  readonly status: RunStatus;
  readonly runs: number;
  readonly input_tokens: number;
  readonly output_tokens: number;
  readonly cost: number;
}

const GROUP = 'workflow_id, kind, trigger, trigger_type, status';

/** Of the runs created since a whole minute, leaving out test runs. */
export function readTallies(sql: Sql, workflowIds: readonly string[], since = 0): Promise<Tally[]> {
  return sql.query(
    `select ${GROUP}, sum(runs)::float8 as runs, sum(input_tokens)::float8 as input_tokens,
       sum(output_tokens)::float8 as output_tokens, sum(cost)::float8 as cost
     from (
       select ${GROUP}, runs, input_tokens, output_tokens, cost from scheduler.tallies where ${periodsBetween(since)}
       union all
       select ${GROUP}, 1, input_tokens, output_tokens, cost from ${RECENT} where created_at >= $2
     ) parts
     where workflow_id = any($1::uuid[]) and kind <> 'test' group by ${GROUP}`,
    [workflowIds, new Date(since)],
  );
}

export function sum(tallies: readonly Tally[], column: 'runs' | 'input_tokens' | 'output_tokens' | 'cost'): number {
  return tallies.reduce((total, tally) => total + tally[column], 0);
}

export function runsThat(tallies: readonly Tally[], holds: (status: RunStatus) => boolean): number {
  return sum(
    tallies.filter(({ status }) => holds(status)),
    'runs',
  );
}

/** An amount for each run that has ended; null if none has. */
export function perEndedRun(tallies: readonly Tally[], amount: number): number | null {
  const ended = runsThat(tallies, hasEnded);
  return ended === 0 ? null : amount / ended;
}

export function successRateOf(tallies: readonly Tally[]): number | null {
  return perEndedRun(
    tallies,
    runsThat(tallies, (status) => status === 'completed'),
  );
}
