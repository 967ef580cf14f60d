import { columnsOf, type Sql } from '@greenroom/platform';

/** The size of a request in OpenTelemetry's own batch processor. */
const SPANS_AT_ONCE = 512;
const RUNS_AT_ONCE = 128;
/** How long a share stays with a replica that has died. */
export const LEASE_MS = 120_000;

/** The spans of one run from position `first` and before `next`. */
export interface Share {
  readonly execution_id: string;
  readonly kind: string;
  readonly workflow_id: string | null;
  readonly first: number;
  readonly next: number;
  /** The size of the whole trace when the share was taken. */
  readonly spans: number;
  readonly logs: number;
}

/** Takes one request's worth of what is owed, longest owed first, and keeps it from the other replicas for a while. */
export async function takeShares(sql: Sql): Promise<{ shares: Share[]; full: boolean }> {
  const shares = await sql.query<Share>(
    `with due as (
       select execution_id, export_at, spans - exported as owed from traces.runs
       where export_at <= now() order by export_at limit ${RUNS_AT_ONCE} for update skip locked
     ), fitted as (
       select execution_id, ${SPANS_AT_ONCE} + owed - sum(owed) over (order by export_at, execution_id) as room from due
     )
     update traces.runs r set export_at = now() + interval '${LEASE_MS} ms'
     from fitted where r.execution_id = fitted.execution_id and room > 0
     returning r.execution_id, kind, workflow_id, exported as first, least(spans, exported + room)::int as next, spans, logs`,
  );
  const spans = shares.reduce((sum, { first, next }) => sum + next - first, 0);
  return { shares, full: spans === SPANS_AT_ONCE || shares.length === RUNS_AT_ONCE };
}

/** Packed spans by execution. The root goes with a run's last share, and again when a resumed run has ended again. */
export async function spansOf(sql: Sql, shares: readonly Share[]): Promise<Map<string, string[]>> {
  const rows = await sql.query<{ id: string; spans: string[] }>(
    `select id, array(
       select span_packed from traces.spans where execution_id = id and position >= greatest(1, first) and position < next
       union all
       select span_packed from traces.spans where execution_id = id and position = 0 and is_last and end_time is not null
     ) as spans
     from unnest($1::uuid[], $2::int[], $3::int[], $4::bool[]) shares (id, first, next, is_last)`,
    columnsOf(
      shares,
      (share) => share.execution_id,
      (share) => share.first,
      (share) => share.next,
      (share) => share.next === share.spans,
    ),
  );
  return new Map(rows.map(({ id, spans }) => [id, spans]));
}

/** What is left of a run, which may have ended again meanwhile, goes to the back of the line. */
export async function returnShares(sql: Sql, shares: readonly Share[], done: boolean): Promise<void> {
  await sql.query(
    `update traces.runs r
     set exported = greatest(r.exported, s.reached), export_at = case when not $4 or s.reached < r.spans or s.logs < r.logs then now() end
     from unnest($1::uuid[], $2::int[], $3::int[]) s (id, reached, logs) where r.execution_id = s.id and r.execution_id = any($1)`,
    [
      ...columnsOf(
        shares,
        (share) => share.execution_id,
        (share) => (done ? share.next : share.first),
        (share) => share.logs,
      ),
      done,
    ],
  );
}
