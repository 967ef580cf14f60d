import { Database, Metrics } from '@greenroom/platform';
import { Injectable } from '@nestjs/common';
import type { ActiveState } from '../queue/active-run.js';

/** What an `update` of executions that ends them returns. */
export const ENDED_COLUMNS = `e.kind, e.status, date_part('epoch', e.ended_at - e.started_at) as seconds`;

export interface Ended {
  readonly kind: string;
  readonly status: string;
  readonly seconds: number | null;
}

const STATES: readonly ActiveState[] = ['queued', 'ready', 'leased', 'parked', 'paused', 'tracing'];
/** From a run of pure steps to one that waits a day for a person. */
const SECONDS = [0.01, 0.05, 0.25, 1, 5, 30, 120, 600, 3_600, 86_400];

/** Counters are told only of what has been committed. */
@Injectable()
export class RunMetrics {
  private readonly endings: ReturnType<Metrics['counter']>;
  private readonly durations: ReturnType<Metrics['histogram']>;
  private readonly expiries: ReturnType<Metrics['counter']>;

  constructor(metrics: Metrics, database: Database) {
    this.endings = metrics.counter('runs_ended_total', 'Runs that have ended', ['kind', 'status']);
    this.durations = metrics.histogram('run_duration_seconds', "From a run's start to its end", ['kind'], SECONDS);
    this.expiries = metrics.counter('leases_expired_total', 'Runs taken from a worker that went quiet');
    metrics.gauge('runs_active', 'Runs that are owed something, over all replicas', ['state'], async () => {
      const rows = await database.query<{ state: ActiveState; runs: number }>(
        'select state, count(*)::int as runs from scheduler.active group by state',
      );
      return STATES.map((state) => [{ state }, rows.find((row) => row.state === state)?.runs ?? 0]);
    });
  }

  ended(runs: readonly Ended[]): void {
    for (const { kind, status, seconds } of runs) {
      this.endings.inc({ kind, status });
      // A test's clock is virtual.
      if (seconds !== null && kind !== 'test') this.durations.observe({ kind }, seconds);
    }
  }

  leasesExpired(count: number): void {
    this.expiries.inc(count);
  }
}
