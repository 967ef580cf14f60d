import type { bus } from '@greenroom/contracts';
import { columnsOf, type Sql } from '@greenroom/platform';

/**
 * The traces that these parts, once stored, have made whole. Each replica looks only after its own parts are committed,
 * so whichever stores the last part sees them all.
 */
export async function wholeTraces(sql: Sql, parts: readonly bus.TracePart[]): Promise<bus.StoredTrace[]> {
  const whole = parts.filter(isWhole).map(({ executionId, kind, logs }) => ({ executionId, kind, logs: logs.length }));
  const partial = parts.filter((part) => !isWhole(part));
  if (partial.length === 0) return whole;

  const endings = partial.flatMap(({ executionId, kind, size }) => (size ? [{ executionId, kind, ...size }] : []));
  if (endings.length > 0) {
    await sql.query(
      `insert into traces.awaited
       select distinct on (1) * from unnest($1::uuid[], $2::text[], $3::int[], $4::int[]) order by 1, 4 desc
       on conflict (execution_id) do update set spans = excluded.spans, logs = excluded.logs where awaited.logs < excluded.logs`,
      columnsOf(
        endings,
        (e) => e.executionId,
        (e) => e.kind,
        (e) => e.spans,
        (e) => e.logs,
      ),
    );
  }
  const completed = await sql.query<bus.StoredTrace>(
    `delete from traces.awaited a
     where execution_id = any($1::uuid[])
       and logs = (select count(*) from traces.logs where execution_id = a.execution_id and sequence <= a.logs)
       and spans = (select count(*) from traces.spans where execution_id = a.execution_id and position < a.spans and status <> 'running')
     returning execution_id as "executionId", kind, logs`,
    [partial.map(({ executionId }) => executionId)],
  );
  return [...whole, ...completed];
}

/** A quick run's trace is one part, which needs no counting. */
function isWhole({ size, spans, logs }: bus.TracePart): boolean {
  return size?.spans === spans.length && size.logs === logs.length;
}
