import { scheduler } from '@greenroom/contracts';
import { hasEnded } from '@greenroom/engine';
import { Database, isUuid, RpcController } from '@greenroom/platform';
import { encode } from '@greenroom/workflow';
import { waitsOf } from '../inbox/waits.js';
import { executionId, noSuchExecution } from '../queue/active-run.js';
import { EXECUTIONS, STATUS, SUMMARY_COLUMNS, summaryOf, type SummaryRow } from './summary.js';

interface DetailRow extends SummaryRow {
  program_hash: string;
  job_packed: string;
  result_packed: string | null;
  reply_packed: string | null;
}

@RpcController(scheduler.SchedulerServiceService)
export class ExecutionsController {
  constructor(private readonly database: Database) {}

  async getExecution({ id }: scheduler.GetExecutionRequest): Promise<scheduler.GetExecutionResponse> {
    const [row] = await this.database.query<DetailRow>(
      `select ${SUMMARY_COLUMNS}, e.program_hash, e.job_packed, e.result_packed, e.reply_packed from ${EXECUTIONS} where e.id = $1`,
      [executionId(id)],
    );
    if (!row) throw noSuchExecution();
    return {
      summaryJson: encode(summaryOf(row)),
      programHash: row.program_hash,
      jobPacked: row.job_packed,
      resultPacked: row.result_packed ?? undefined,
      replyPacked: row.reply_packed ?? undefined,
      parked: row.state === 'parked' || row.state === 'paused',
      traced: row.state === null,
      waits: hasEnded(row.status) ? [] : await waitsOf(this.database, id),
    };
  }

  async listExecutions(request: scheduler.ListExecutionsRequest): Promise<scheduler.ListExecutionsResponse> {
    const { workflowId, kind, status, page, pageSize } = request;
    if (workflowId !== undefined && !isUuid(workflowId)) return { summariesJson: [], total: 0 };
    // Saying which table decides the status lets a search for runs in progress start from the small one.
    const byStatus =
      status === undefined || hasEnded(status)
        ? '($3::text is null or e.status = $3)'
        : `a.state is not null and ${STATUS} = $3`;
    const matching = `from ${EXECUTIONS}
      where ($1::uuid is null or e.workflow_id = $1) and (e.kind = $2 or ($2::text is null and e.kind <> 'test')) and ${byStatus}`;
    const filters = [workflowId, kind, status];

    const [rows, [count]] = await Promise.all([
      this.database.query<SummaryRow>(
        `select ${SUMMARY_COLUMNS} ${matching} order by e.number desc limit $4 offset $5`,
        [...filters, pageSize, (page - 1) * pageSize],
      ),
      this.database.query<{ total: string }>(`select count(*) as total ${matching}`, filters),
    ]);
    return { summariesJson: rows.map((row) => encode(summaryOf(row))), total: Number(count?.total) };
  }
}
