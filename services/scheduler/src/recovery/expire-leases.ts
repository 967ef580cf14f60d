import type { Sql } from '@greenroom/platform';
import { post } from '../inbox/inbox.js';
import { admit, type Ready } from '../queue/admit.js';
import { DEATHS_BEFORE_ALONE } from '../queue/dispatcher.service.js';

/** The last three of these were with no other run on the worker. */
const DEATHS_BEFORE_FAILING = DEATHS_BEFORE_ALONE + 3;

interface Expired extends Ready {
  readonly state: 'ready' | 'paused';
  readonly lane: string | null;
}

/** Takes runs away from workers that have gone quiet. Epoch 0 makes sure that such a worker is refused if it wakes. */
export async function expireLeases(sql: Sql, leaseMs: number): Promise<Ready[]> {
  const expired = await sql.query<Expired>(
    `with expired as (
       update scheduler.active
       set state = case when wanted = 'pause' then 'paused' else 'ready' end,
         holds_slot = holds_slot and wanted is distinct from 'pause',
         since = now(), epoch = 0, deaths = deaths + 1, retrace = true
       where execution_id = any(array(
         select execution_id from scheduler.active
         where state = 'leased' and since < now() - $1 * interval '1 ms' limit 1000 for update skip locked
       ))
       returning execution_id, deaths, state, lane
     ), counted as (
       update scheduler.executions set recoveries = recoveries + 1 where id = any(array(select execution_id from expired))
     )
     select * from expired`,
    [leaseMs],
  );
  for (const { execution_id, deaths } of expired) {
    if (deaths !== DEATHS_BEFORE_FAILING) continue;
    const reason = `the run lost its worker ${deaths} times without moving on, also when it had one to itself`;
    await post(sql, execution_id, { type: 'fail', reason });
  }
  const paused = expired.filter(({ state }) => state === 'paused');
  return [
    ...expired.filter(({ state }) => state === 'ready'),
    ...(await admit(
      sql,
      paused.map(({ lane }) => lane),
    )),
  ];
}
