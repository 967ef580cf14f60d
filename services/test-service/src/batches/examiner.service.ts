import { catalog } from '@greenroom/nodes';
import { batched, columnsOf, Database, Peers, unlessMissing } from '@greenroom/platform';
import { Executions, Packer, RunStarter, Traces, triggerOf } from '@greenroom/runs';
import {
  prepareCase,
  scoreCase,
  unjudged,
  workflowFaults,
  type Failure,
  type TestCase,
  type Verdict,
} from '@greenroom/scoring';
import { decodeAs, encode } from '@greenroom/workflow';
import { Injectable } from '@nestjs/common';
import type { Turn } from './start-next.js';
import { Subjects } from './subjects.service.js';

interface Ending {
  readonly id: string;
  readonly verdict: Verdict;
  readonly packed: string;
  readonly ran: boolean;
}

/** Takes one test run from its turn to its verdict. Every step is safe to repeat, and says whether the test run has ended. */
@Injectable()
export class Examiner {
  private readonly record = batched(async (endings: Ending[]) => {
    await this.database.query(
      `update tests.runs r
       set state = 'ended', completed_at = now(), status = e.status, verdict_packed = e.packed, covered_json = e.covered,
         execution_id = case when e.ran then r.execution_id end
       from unnest($1::uuid[], $2::text[], $3::text[], $4::text[], $5::bool[]) e (id, status, packed, covered, ran)
       where r.id = e.id and r.id = any($1) and r.state = 'started'`,
      columnsOf(
        endings,
        (e) => e.id,
        (e) => e.verdict.status,
        (e) => e.packed,
        (e) => encode(e.verdict.covered),
        (e) => e.ran,
      ),
    );
    return endings.map(() => true);
  });

  constructor(
    private readonly database: Database,
    private readonly peers: Peers,
    private readonly subjects: Subjects,
    private readonly starter: RunStarter,
    private readonly executions: Executions,
    private readonly traces: Traces,
  ) {}

  async begin(turn: Turn): Promise<boolean> {
    const subject = await this.subjects.of(turn.batch_id);
    if ('problems' in subject) return this.refuse(turn, workflowFaults(subject.problems));
    const { runnable, startedBy } = subject;
    const prepared = await prepareCase(decodeAs<TestCase>(turn.case_json), runnable.program, catalog);
    if ('faults' in prepared) return this.refuse(turn, prepared.faults);

    const trigger = triggerOf(runnable, prepared.trigger);
    await this.starter.start({
      ...prepared,
      id: turn.execution_id,
      runnable,
      kind: 'test',
      trigger,
      testInput: true,
      startedBy,
    });
    return false;
  }

  /** Only once the collector has the whole trace, so that the verdict is the one that the command line would give. */
  async score({ id, execution_id: executionId, case_json }: Turn): Promise<boolean> {
    const [execution, spans] = await Promise.all([this.executions.get(executionId), this.traces.allSpans(executionId)]);
    const verdict = await scoreCase(decodeAs<TestCase>(case_json), { execution, spans });
    const packer = new Packer(this.peers.scheduler, executionId);
    const packed = packer.pack(verdict);
    await packer.upload();
    return this.record({ id, verdict, packed, ran: true });
  }

  /** For a test run that may have been dropped at any step. */
  async catchUp(turn: Turn): Promise<boolean> {
    const standing = await unlessMissing(this.executions.summary(turn.execution_id));
    if (!standing) return this.begin(turn);
    return standing.traced && this.score(turn);
  }

  private refuse({ id }: Turn, faults: Failure[]): Promise<boolean> {
    const verdict = unjudged(faults);
    return this.record({ id, verdict, packed: encode(verdict), ran: false });
  }
}
