import { tests } from '@greenroom/contracts';
import { Database, isUuid, RpcController } from '@greenroom/platform';
import type { Summary, TestStats } from '@greenroom/scoring';
import { encode } from '@greenroom/workflow';
import { TALLY } from './tally.js';
import { FAILURES_FIRST, HEAD_COLUMNS, headOf, type HeadRow } from './test-run-head.js';

const RUNS_PER_REPLY = 200;

/** An id that is not a uuid matches nothing. */
function uuidFilter(id: string | undefined): string | undefined {
  return id === undefined || isUuid(id) ? id : '00000000-0000-0000-0000-000000000000';
}

@RpcController(tests.TestServiceService)
export class ResultsController {
  constructor(private readonly database: Database) {}

  async listTestRuns({
    id,
    batchId,
    workflowId,
    caseId,
    status,
    skip,
    limit,
    failuresFirst,
  }: tests.ListTestRunsRequest): Promise<tests.ListTestRunsResponse> {
    const matching = `from tests.runs r
      where ($1::uuid is null or id = $1) and ($2::uuid is null or batch_id = $2) and ($3::uuid is null or workflow_id = $3)
        and ($4::uuid is null or case_id = $4) and ($5::text is null or status = $5)`;
    const filters = [...[id, batchId, workflowId, caseId].map(uuidFilter), status];
    const order = failuresFirst ? FAILURES_FIRST : batchId === undefined ? 'number desc' : 'number';
    const rows = await this.database.query<HeadRow & { verdict_packed: string | null }>(
      `select ${HEAD_COLUMNS}, verdict_packed ${matching} order by ${order} offset $6 limit $7`,
      [...filters, skip, Math.min(limit, RUNS_PER_REPLY)],
    );
    const [count] = await this.database.query<{ total: number }>(`select count(*)::int as total ${matching}`, filters);
    const runs = rows.map((row) => ({ headJson: encode(headOf(row)), verdictPacked: row.verdict_packed ?? undefined }));
    return { runs, total: count?.total ?? 0 };
  }

  async getStats({ workflowId, caseId }: tests.GetStatsRequest): Promise<tests.GetStatsResponse> {
    const [stats] = await this.database.query<Summary & Pick<TestStats, 'passRate' | 'averageDuration'>>(
      `select ${TALLY}, coalesce(avg((status = 'passed')::int), 0)::float8 as "passRate",
         coalesce(extract(epoch from avg(completed_at - started_at)), 0)::float8 as "averageDuration"
       from tests.runs where state = 'ended' and ($1::uuid is null or workflow_id = $1) and ($2::uuid is null or case_id = $2)`,
      [workflowId, caseId].map(uuidFilter),
    );
    return { statsJson: encode(stats) };
  }
}
