import type { Sql } from '@greenroom/platform';

/** How many of a batch's cases run at once. */
const WINDOW = 32;

/** A test run that has been given its turn. */
export interface Turn {
  readonly id: string;
  readonly batch_id: string;
  readonly execution_id: string;
  readonly case_json: string;
  readonly tries_json: string;
  readonly so_far_json: string | null;
  /** Its batch is. */
  readonly cancelled: boolean;
}

export const TURN_COLUMNS = `id, batch_id, execution_id, case_json, tries_json, so_far_json,
  (select cancelled from tests.batches b where b.id = batch_id)`;

/** Gives queued cases their turn: sealed ones side by side, real ones one after another. Ends the batch if none is left. */
export async function startNext(sql: Sql, batchId: string): Promise<{ turns: Turn[]; ended: boolean }> {
  // The lock keeps two replicas from each starting a real case.
  const [batch] = await sql.query<{ parallel: boolean }>(
    'select parallel from tests.batches where id = $1 and completed_at is null for no key update',
    [batchId],
  );
  if (!batch) return { turns: [], ended: false };

  const turns = await sql.query<Turn>(
    `with started as (select sealed from tests.runs where batch_id = $1 and state = 'started'),
     queued as not materialized (select id, sealed from tests.runs where batch_id = $1 and state = 'queued' order by number)
     update tests.runs set state = 'started', started_at = now(), checked_at = now()
     where id = any(array(
       (select id from queued where sealed or $2 limit greatest(0, $3 - (select count(*) from started)))
       union all
       (select id from queued where not sealed and not $2 and not exists (select from started where not sealed) limit 1)
     ))
     returning ${TURN_COLUMNS}`,
    [batchId, batch.parallel, WINDOW],
  );
  if (turns.length > 0) return { turns, ended: false };
  const ended = await sql.query(
    `update tests.batches set completed_at = now()
     where id = $1 and not exists (select from tests.runs where batch_id = $1 and state in ('queued', 'started')) returning id`,
    [batchId],
  );
  return { turns, ended: ended.length > 0 };
}
