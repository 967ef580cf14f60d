import type { scheduler } from '@greenroom/contracts';
import type { MessageBody } from '@greenroom/engine';
import type { Sql } from '@greenroom/platform';
import { encode } from '@greenroom/workflow';

/** The run must be locked. A worker that parks it locks it too, so it either sees the message or has parked first. */
export async function post(sql: Sql, executionId: string, body: MessageBody): Promise<void> {
  await sql.query(
    `with posted as (insert into scheduler.inbox (execution_id, body_json) values ($1, $2))
     update scheduler.active set has_mail = true where execution_id = $1`,
    [executionId, encode(body)],
  );
}

/** The messages of each run that has any, oldest first. */
export async function readMail(
  sql: Sql,
  runs: readonly { execution_id: string; has_mail: boolean }[],
): Promise<Map<string, scheduler.InboxMessage[]>> {
  const ids = runs.filter(({ has_mail }) => has_mail).map(({ execution_id }) => execution_id);
  if (ids.length === 0) return new Map();
  const rows = await sql.query<{ execution_id: string; messages: scheduler.InboxMessage[] }>(
    `select execution_id, json_agg(json_build_object('id', id::text, 'bodyJson', body_json) order by id) as messages
     from scheduler.inbox where execution_id = any($1::uuid[]) group by execution_id`,
    [ids],
  );
  return new Map(rows.map(({ execution_id, messages }) => [execution_id, messages]));
}
