import type { scheduler } from '@greenroom/contracts';
import type { OpenQuestion, OpenWait } from '@greenroom/engine';
import { columnsOf, type Sql } from '@greenroom/platform';
import { decodeAs } from '@greenroom/workflow';

export interface WaitRow {
  execution_id: string;
  task: string;
  number: string;
  question_json: string;
  since: Date;
  deadline: Date | null;
}

/** A wait can be answered until its deadline, even if the run is woken for that later. */
export const IS_OPEN = '(deadline is null or deadline > now())';

const MAX_SHOWN = 1_000;

export async function waitsOf(sql: Sql, executionId: string): Promise<OpenWait[]> {
  const rows = await sql.query<WaitRow>(
    `select * from scheduler.waits where execution_id = $1 and ${IS_OPEN} order by number limit ${MAX_SHOWN}`,
    [executionId],
  );
  return rows.map(waitOf);
}

export function waitOf({ execution_id, task, question_json, since, deadline }: WaitRow): OpenWait {
  const question = decodeAs<OpenQuestion>(question_json);
  return {
    executionId: execution_id,
    task,
    ...question,
    since: since.toISOString(),
    deadline: deadline?.toISOString() ?? null,
  };
}

/** Opens and closes the questions that a group of commits names. */
export async function recordQuestions(sql: Sql, commits: readonly scheduler.Commit[]): Promise<void> {
  const changes = commits.flatMap(({ executionId, questions }) =>
    questions.map((change) => ({ executionId, ...change })),
  );
  if (changes.length === 0) return;
  await sql.query(
    'delete from scheduler.waits where (execution_id, task) in (select * from unnest($1::uuid[], $2::text[]))',
    columnsOf(
      changes,
      (c) => c.executionId,
      (c) => c.task,
    ),
  );
  const opened = changes.flatMap(({ questionJson, ...change }) =>
    questionJson === undefined ? [] : [{ ...change, questionJson, ...decodeAs<OpenQuestion>(questionJson) }],
  );
  await sql.query(
    `insert into scheduler.waits (execution_id, task, node_id, question_json, deadline)
     select * from unnest($1::uuid[], $2::text[], $3::text[], $4::text[], $5::timestamptz[])`,
    columnsOf(
      opened,
      (w) => w.executionId,
      (w) => w.task,
      (w) => w.nodeId,
      (w) => w.questionJson,
      (w) => w.deadline && new Date(w.deadline),
    ),
  );
}
