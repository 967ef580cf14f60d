import { isUuid, Refusal, type Sql } from '@greenroom/platform';

export function noSuchCase(): Refusal {
  return new Refusal('not-found', 'there is no test case with that id');
}

/** The workflow that a case belongs to, and the node that it comes from, if any. */
export async function homeOf(sql: Sql, id: string): Promise<{ workflowId: string; nodeId: string | null }> {
  const [home] = await sql.query<{ workflowId: string; nodeId: string | null }>(
    'select workflow_id as "workflowId", node_id as "nodeId" from tests.cases where id = $1',
    [isUuid(id) ? id : null],
  );
  if (!home) throw noSuchCase();
  return home;
}
