import type { Sql } from '@greenroom/platform';
import type { StoredCase } from '@greenroom/scoring';
import { FAILURES_FIRST, HEAD_COLUMNS, headOf, type HeadRow } from '../results/test-run-head.js';

/** From the last batch that is done with the case. A data set has passed only if all its rows have. */
export async function lastRunOf(sql: Sql, caseId: string): Promise<StoredCase['lastRun']> {
  const [row] = await sql.query<HeadRow>(
    `select ${HEAD_COLUMNS} from tests.runs r
     where case_id = $1 and batch_id = (
       select batch_id from tests.runs
       where case_id = $1 and batch_id not in (select batch_id from tests.runs where case_id = $1 and state <> 'ended')
       order by number desc limit 1
     )
     order by ${FAILURES_FIRST} limit 1`,
    [caseId],
  );
  if (!row) return null;
  const { id, status, completedAt, durationSeconds, executionId } = headOf(row);
  return { id, status, completedAt, durationSeconds, executionId };
}
