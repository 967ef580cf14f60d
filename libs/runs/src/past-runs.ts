import { hasEnded, type Execution, type Job, type Program, type Span } from '@greenroom/engine';
import { pause, Refusal } from '@greenroom/platform';
import { Injectable } from '@nestjs/common';
import { Executions } from './executions.js';
import { Programs, type Snapshot } from './programs.js';
import { triggerOf } from './run-starter.js';
import { RunWatcher } from './run-watcher.js';
import { Traces } from './traces.js';

/** A trace arrives just after its run's end. */
const TRACE_PATIENCE_MS = 20_000;

export interface TracedRun {
  readonly execution: Execution;
  readonly spans: Span[];
}

export interface WholeRun extends TracedRun, Pick<Job, 'script'> {
  readonly snapshot: Snapshot;
  readonly program: Program;
  readonly isPart: boolean;
}

/** Ended runs with all that they left, and sealed runs that go over them again. */
@Injectable()
export class PastRuns {
  constructor(
    private readonly executions: Executions,
    private readonly programs: Programs,
    private readonly traces: Traces,
    private readonly watcher: RunWatcher,
  ) {}

  /** Refuses a run that is unknown, or has not ended. */
  async load(id: string, signal: AbortSignal): Promise<WholeRun> {
    const run = await this.traced(id, signal);
    const { job, programHash } = await this.executions.job(id);
    const snapshot = await this.programs.ofRun(programHash);
    return { ...run, snapshot, program: snapshot.program, script: job.script, isPart: job.given !== undefined };
  }

  /** Makes test runs that belong to no workflow, and so are in the history and the statistics of none. */
  rehearsing(
    { hash, bundleJson, program }: Snapshot,
    startedBy: string | undefined,
    signal: AbortSignal,
  ): (start: Pick<Job, 'trigger' | 'input' | 'script'>) => Promise<TracedRun> {
    const runnable = { hash, bundleJson, program };
    return async (start) => {
      const trigger = triggerOf(runnable, start.trigger);
      const { id } = await this.watcher.startAndWatch(
        { ...start, runnable, trigger, kind: 'test', testInput: true, startedBy },
        { until: ({ status }) => hasEnded(status), signal },
      );
      return this.traced(id, signal);
    };
  }

  private async traced(id: string, signal: AbortSignal): Promise<TracedRun> {
    const deadline = performance.now() + TRACE_PATIENCE_MS;
    for (let delayMs = 10; ; delayMs = Math.min(2 * delayMs, 200)) {
      if (signal.aborted) throw new Refusal('unavailable', 'the service is stopping');
      const { summary, traced } = await this.executions.summary(id);
      if (!hasEnded(summary.status)) throw new Refusal('conflict', `the run ${id} is still ${summary.status}`);
      if (traced) break;
      if (performance.now() > deadline) throw new Refusal('unavailable', `the trace of the run ${id} has not arrived`);
      await pause(delayMs, signal);
    }
    const [execution, spans] = await Promise.all([this.executions.get(id), this.traces.allSpans(id)]);
    return { execution, spans };
  }
}
