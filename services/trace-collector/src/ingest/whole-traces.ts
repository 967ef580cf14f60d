import type { bus } from '@greenroom/contracts';
import { columnsOf, type Sql } from '@greenroom/platform';

/**
 * The traces that these parts, once stored, have made whole. Each replica looks only after its own parts are committed,
 * so whichever stores the last part sees them all.
 */
export async function wholeTraces(
  sql: Sql,
  parts: readonly bus.TracePart[],
  exporting: boolean,
): Promise<bus.StoredTrace[]> {
  const whole = parts.filter(isWhole).map(({ executionId, kind, logs }) => ({ executionId, kind, logs: logs.length }));
  const partial = parts.filter((part) => !isWhole(part));
  if (partial.length === 0) return whole;

  const endings = partial.filter(({ size }) => size);
  if (endings.length > 0) {
    await sql.query(
      `insert into traces.awaited ${endingsFrom(1)}
       on conflict (execution_id) do update set spans = excluded.spans, logs = excluded.logs where awaited.logs < excluded.logs`,
      endingColumns(endings),
    );
  }
  const completed = await sql.query<bus.StoredTrace>(
    `with completed as (
       delete from traces.awaited a
       where execution_id = any($1::uuid[])
         and logs = (select count(*) from traces.logs where execution_id = a.execution_id and sequence <= a.logs)
         and spans = (select count(*) from traces.spans where execution_id = a.execution_id and position < a.spans and status <> 'running')
       returning *
     ), recorded as (${recordWhole('completed', exporting)})
     select execution_id as "executionId", kind, logs from completed`,
    [partial.map(({ executionId }) => executionId)],
  );
  return [...whole, ...completed];
}

/** A quick run's trace is one part, which needs no counting. */
export function isWhole({ size, spans, logs }: bus.TracePart): boolean {
  return size?.spans === spans.length && size.logs === logs.length;
}

/** Records rows in the shape of `awaited` as whole. Only a later ending, that of a resumed run, replaces an earlier one. */
export function recordWhole(endings: string, exporting: boolean): string {
  return `insert into traces.runs
    select *, case when ${String(exporting)} and kind <> 'test' then now() end from ${endings} order by 1
    on conflict (execution_id) do update
    set spans = excluded.spans, logs = excluded.logs, export_at = coalesce(runs.export_at, excluded.export_at)
    where runs.logs < excluded.logs`;
}

/** Each run's last ending in the shape of `awaited`, from `endingColumns` given as the parameters from `first` on. */
export function endingsFrom(first: number): string {
  const arrays = ['uuid', 'text', 'int', 'int', 'uuid', 'timestamptz'].map((type, at) => `$${first + at}::${type}[]`);
  return `select distinct on (1) * from unnest(${arrays.join()}) e (id, kind, spans, logs, workflow_id, created_at) order by 1, 4 desc`;
}

export function endingColumns(endings: readonly bus.TracePart[]): unknown[][] {
  return columnsOf(
    endings,
    (part) => part.executionId,
    (part) => part.kind,
    (part) => part.size?.spans,
    (part) => part.size?.logs,
    (part) => part.workflowId,
    (part) => new Date(part.createdAt),
  );
}
