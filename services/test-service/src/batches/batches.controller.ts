import { randomUUID } from 'node:crypto';
import { scheduler, tests } from '@greenroom/contracts';
import { catalog } from '@greenroom/nodes';
import { Database, isUuid, Peers, Refusal, RpcController } from '@greenroom/platform';
import { InvalidWorkflow, Programs, Workflows } from '@greenroom/runs';
import {
  canReachOutside,
  measureCoverage,
  type Batch,
  type Coverage,
  type Reach,
  type Summary,
} from '@greenroom/scoring';
import { decodeAs, encode } from '@greenroom/workflow';
import { caseId, noSuchCase } from '../cases/case-id.js';
import { TALLY } from '../results/tally.js';
import { Conductor } from './conductor.service.js';
import { enrol } from './enrol.js';
import type { Turn } from './start-next.js';
import { Subjects } from './subjects.service.js';

interface BatchRow {
  workflow_id: string | null;
  started_by: string | null;
  started_at: Date;
  completed_at: Date | null;
  cancelled: boolean;
  summary: Summary;
}

@RpcController(tests.TestServiceService)
export class BatchesController {
  constructor(
    private readonly database: Database,
    private readonly peers: Peers,
    private readonly workflows: Workflows,
    private readonly programs: Programs,
    private readonly subjects: Subjects,
    private readonly conductor: Conductor,
  ) {}

  async startBatch(request: tests.StartBatchRequest): Promise<tests.StartBatchResponse> {
    const workflowId =
      request.caseId === undefined ? request.selection?.workflowId : await this.workflowOfCase(request.caseId);
    const snapshot = await this.snapshotOf(workflowId, request.suite);
    const batchId = randomUUID();
    await this.database.transaction(async (sql) => {
      await sql.query(
        'insert into tests.batches (id, workflow_id, started_by, parallel, bundle_json, problems_json) values ($1, $2, $3, $4, $5, $6)',
        [
          batchId,
          workflowId,
          request.startedBy,
          request.parallel || !snapshot.reachesOutside,
          snapshot.bundleJson,
          snapshot.problemsJson,
        ],
      );
      await enrol(sql, batchId, request);
    });
    this.conductor.advance(batchId);
    return { batchId };
  }

  async getBatch({ id }: tests.GetBatchRequest): Promise<tests.GetBatchResponse> {
    const [row] = await this.database.query<BatchRow>(
      `select workflow_id, started_by, started_at, completed_at, cancelled,
         (select to_json(tally) from (select ${TALLY} from tests.runs where batch_id = $1) tally) as summary
       from tests.batches where id = $1`,
      [isUuid(id) ? id : null],
    );
    if (!row) throw new Refusal('not-found', 'there is no batch with that id');
    const batch: Batch = {
      id,
      processId: row.workflow_id,
      status: row.completed_at ? (row.cancelled ? 'cancelled' : 'completed') : 'running',
      startedBy: row.started_by,
      startedAt: row.started_at.toISOString(),
      completedAt: row.completed_at?.toISOString() ?? null,
      summary: row.summary,
    };
    return { batchJson: encode(batch), coverageJson: row.completed_at ? encode(await this.coverageOf(id)) : undefined };
  }

  async cancelBatch({ id, reasonJson }: tests.CancelBatchRequest): Promise<tests.CancelBatchResponse> {
    await this.getBatch({ id });
    const started = await this.database.transaction(async (sql) => {
      await sql.query('update tests.batches set cancelled = true where id = $1 and completed_at is null', [id]);
      await sql.query(`delete from tests.runs where batch_id = $1 and state = 'queued'`, [id]);
      return sql.query<Turn>(`select execution_id from tests.runs where batch_id = $1 and state = 'started'`, [id]);
    });
    // A run that is not submitted yet, or has just ended, refuses; it is scored as it ends.
    const action = scheduler.Action.ACTION_CANCEL;
    await Promise.allSettled(
      started.map(({ execution_id }) =>
        this.peers.scheduler.control({ executionId: execution_id, action, reasonJson }),
      ),
    );
    this.conductor.advance(id);
    return {};
  }

  private async coverageOf(batchId: string): Promise<Coverage> {
    const subject = await this.subjects.of(batchId);
    if ('problems' in subject) return measureCoverage([], catalog);
    const rows = await this.database.query<{ covered_json: string }>(
      'select distinct covered_json from tests.runs where batch_id = $1',
      [batchId],
    );
    const covered = rows.map(({ covered_json }) => decodeAs<Reach>(covered_json));
    return measureCoverage([{ workflow: subject.runnable.program.workflow, covered }], catalog);
  }

  private async workflowOfCase(id: string): Promise<string> {
    const [row] = await this.database.query<{ workflow_id: string }>(
      'select workflow_id from tests.cases where id = $1',
      [caseId(id)],
    );
    if (!row) throw noSuchCase();
    return row.workflow_id;
  }

  /** An invalid workflow does not refuse the batch: each of its cases ends as an error that says why. */
  private async snapshotOf(
    workflowId: string | undefined,
    suite: tests.Suite | undefined,
  ): Promise<{ bundleJson?: string; problemsJson?: string; reachesOutside?: boolean }> {
    try {
      const { bundleJson, program } = suite
        ? this.programs.fromJson(suite.bundleJson)
        : await this.workflows.resolve(workflowId ?? '', 'draft');
      return { bundleJson, reachesOutside: canReachOutside(program, catalog) };
    } catch (error) {
      if (error instanceof InvalidWorkflow) return { problemsJson: encode(error.problems) };
      throw error;
    }
  }
}
