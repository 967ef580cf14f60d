import type { scheduler } from '@greenroom/contracts';
import type { Sql } from '@greenroom/platform';

/** Notes, in the transaction that ends them, the runs whose failure starts another workflow. */
export async function recordFailures(sql: Sql, commits: readonly scheduler.Commit[]): Promise<void> {
  for (const { executionId, ending } of commits) {
    if (ending?.onFailureJson === undefined) continue;
    await sql.query(
      'insert into scheduler.failures (execution_id, trace_logs, handler_json, error_json) values ($1, $2, $3, $4)',
      [executionId, ending.traceLogs, ending.onFailureJson, ending.errorJson],
    );
  }
}
