import type { scheduler } from '@greenroom/contracts';
import {
  apply,
  createRun,
  detailOf,
  hasEnded,
  totalsOf,
  type Execution,
  type ExecutionSummary,
  type OpenWait,
} from '@greenroom/engine';
import { pause, Peers } from '@greenroom/platform';
import { decodeAs } from '@greenroom/workflow';
import { Injectable } from '@nestjs/common';
import { readJournal } from './journal-reader.js';
import { Programs } from './programs.js';
import type { StoredJob } from './run-starter.js';
import { Unpacker } from './values/unpacker.js';

/** The part of an ending that the scheduler keeps packed. */
export type StoredResult = Pick<Execution, 'error' | 'output' | 'context' | 'nodes'>;

/** How long a read waits for the trace of a run that has just ended. */
const TRACE_PATIENCE_MS = 3_000;

/** Reads executions, with every value whole. Each method throws a Refusal for an unknown id. */
@Injectable()
export class Executions {
  constructor(
    private readonly peers: Peers,
    private readonly programs: Programs,
  ) {}

  /** `traced`: it has ended, and its whole trace can be read. */
  async summary(id: string): Promise<{ summary: ExecutionSummary; traced: boolean }> {
    const { summaryJson, traced } = await this.peers.scheduler.getExecution({ id });
    return { summary: decodeAs<ExecutionSummary>(summaryJson), traced };
  }

  /** The run, if no more of its trace will come. That arrives just after the run's end, and whoever has seen the end expects all of it. */
  async traceSettled(id: string): Promise<ExecutionSummary | undefined> {
    const deadline = performance.now() + TRACE_PATIENCE_MS;
    for (let delayMs = 10; ; delayMs = Math.min(2 * delayMs, 200)) {
      const { summary, traced } = await this.summary(id);
      if (traced || !hasEnded(summary.status) || performance.now() > deadline) return traced ? summary : undefined;
      await pause(delayMs);
    }
  }

  async job(id: string): Promise<{ summary: ExecutionSummary; job: StoredJob; programHash: string }> {
    const { summaryJson, jobPacked, programHash } = await this.peers.scheduler.getExecution({ id });
    const job = await new Unpacker(this.peers.scheduler, id).unpack<StoredJob>(jobPacked);
    return { summary: decodeAs<ExecutionSummary>(summaryJson), job, programHash };
  }

  async get(id: string): Promise<Execution> {
    const { summaryJson, jobPacked, resultPacked, programHash, waits } = await this.peers.scheduler.getExecution({
      id,
    });
    const summary = decodeAs<ExecutionSummary>(summaryJson);
    const unpacker = new Unpacker(this.peers.scheduler, id);
    const { input } = await unpacker.unpack<StoredJob>(jobPacked);
    const result = await (resultPacked === undefined
      ? this.replay(summary, programHash, unpacker)
      : unpacker.unpack<StoredResult>(resultPacked));
    return {
      ...summary,
      triggerInputs: input,
      ...result,
      waits: await Promise.all(waits.map((wait) => this.wait(wait, unpacker))),
    };
  }

  async wait({ waitJson, subjectPacked }: scheduler.StoredWait, unpacker?: Unpacker): Promise<OpenWait> {
    const wait = decodeAs<OpenWait>(waitJson);
    if (subjectPacked === undefined) return wait;
    return {
      ...wait,
      ...(await (unpacker ?? new Unpacker(this.peers.scheduler, wait.executionId)).unpack<object>(subjectPacked)),
    };
  }

  /** A run in progress stores only its journal, so its nodes' states are worked out from that. */
  private async replay(
    { id, kind, status, error }: ExecutionSummary,
    programHash: string,
    unpacker: Unpacker,
  ): Promise<StoredResult & Pick<Execution, 'tokens' | 'cost'>> {
    const { program } = await this.programs.ofRun(programHash);
    const run = createRun(program, { id, kind });
    for (const entry of await readJournal(this.peers.scheduler, unpacker, id)) apply(run, entry);
    const { context, nodes } = detailOf(run);
    // The journal says which nodes are due, and in a paused run none of them has begun.
    for (const node of Object.values(nodes))
      if (status === 'paused' && node.status === 'running') node.status = 'pending';
    return { error, output: null, context, nodes, ...totalsOf(run.usage) };
  }
}
