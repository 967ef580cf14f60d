import type { tests } from '@greenroom/contracts';
import { columnsOf, isUuid, Refusal, type Sql } from '@greenroom/platform';
import { isSealed, type TestCase } from '@greenroom/scoring';
import { decodeAs, encode, preview } from '@greenroom/workflow';

/** Queues a test run for each case that the request names, with a copy of the case. Refuses if there is none. */
export async function enrol(
  sql: Sql,
  batchId: string,
  { caseId, selection, suite }: tests.StartBatchRequest,
): Promise<void> {
  let enrolled: unknown[] = [];
  if (suite) enrolled = await enrolGiven(sql, batchId, suite.casesJson.map(decodeAs<TestCase>));
  else if (selection) enrolled = await enrolSelected(sql, batchId, selection);
  else if (caseId !== undefined) enrolled = await enrolStored(sql, batchId, 'id = $2', [caseId]);
  // An empty batch would pass, and so hide a misspelt tag.
  if (enrolled.length === 0) throw new Refusal('unprocessable', 'no enabled test case was selected');
}

function enrolGiven(sql: Sql, batchId: string, cases: readonly TestCase[]): Promise<unknown[]> {
  return sql.query(
    `insert into tests.runs (batch_id, name_json, case_json, sealed)
     select $1, * from unnest($2::text[], $3::text[], $4::bool[]) returning id`,
    [
      batchId,
      ...columnsOf(
        cases.filter(({ disabled }) => !disabled),
        ({ name }) => encode(name),
        (testCase) => encode(testCase),
        isSealed,
      ),
    ],
  );
}

async function enrolSelected(
  sql: Sql,
  batchId: string,
  { workflowId, caseIds, tagsJson }: tests.Selection,
): Promise<unknown[]> {
  const known = await sql.query<{ id: string }>(
    'select id from tests.cases where workflow_id = $1 and id = any($2::uuid[])',
    [workflowId, caseIds.filter(isUuid)],
  );
  const ids = new Set(known.map(({ id }) => id));
  const unknown = caseIds.find((id) => !ids.has(id));
  if (unknown !== undefined) throw new Refusal('not-found', `the workflow has no test case ${preview(unknown)}`);

  const selected = 'workflow_id = $2 and not disabled and ($3 or id = any($4::uuid[]) or tags_json && $5::text[])';
  return enrolStored(sql, batchId, selected, [workflowId, caseIds.length + tagsJson.length === 0, caseIds, tagsJson]);
}

function enrolStored(sql: Sql, batchId: string, condition: string, values: unknown[]): Promise<unknown[]> {
  return sql.query(
    `insert into tests.runs (batch_id, workflow_id, case_id, name_json, case_json, sealed)
     select $1, workflow_id, id, name_json, case_json, sealed from tests.cases where ${condition} order by number returning id`,
    [batchId, ...values],
  );
}
