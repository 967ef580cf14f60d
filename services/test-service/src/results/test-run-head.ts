import type { TestRunHead, TestRunStatus } from '@greenroom/scoring';
import { decodeAs } from '@greenroom/workflow';

/** Of `tests.runs r`. */
export const HEAD_COLUMNS = `r.id, r.batch_id, r.workflow_id, r.case_id, r.name_json, r.status, r.started_at, r.completed_at,
  case when r.state <> 'queued' then r.execution_id end as execution_id,
  (select started_by from tests.batches where id = r.batch_id) as started_by,
  (select user_id from tests.batches where id = r.batch_id) as user_id`;

/** An order in which the first of a data set's rows stands for them all. */
export const FAILURES_FIRST = `status = 'passed', number`;

export interface HeadRow {
  id: string;
  batch_id: string;
  workflow_id: string | null;
  case_id: string | null;
  name_json: string;
  status: TestRunStatus;
  started_at: Date;
  completed_at: Date | null;
  execution_id: string | null;
  started_by: string | null;
  user_id: string | null;
}

export function headOf(row: HeadRow): TestRunHead {
  const { started_at: start, completed_at: end } = row;
  return {
    id: row.id,
    name: decodeAs<string>(row.name_json),
    status: row.status,
    batchId: row.batch_id,
    testCaseId: row.case_id,
    processId: row.workflow_id,
    runByUserId: row.user_id ?? row.started_by,
    runBy: row.started_by,
    executionId: row.execution_id,
    startedAt: start.toISOString(),
    completedAt: end?.toISOString() ?? null,
    durationSeconds: end && (end.getTime() - start.getTime()) / 1_000,
  };
}
