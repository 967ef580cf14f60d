import type { Sql } from '@greenroom/platform';

export const POLLING_TYPES = ['feed', 'email'] as const;
export const TIMED_TYPES = ['schedule', ...POLLING_TYPES] as const;
export type TimedType = (typeof TIMED_TYPES)[number];

/** A trigger whose turn one replica has taken. */
export interface LeasedTrigger {
  readonly id: string;
  readonly workflow_id: string;
  readonly type: TimedType;
  readonly node_id: string;
  readonly config_json: string;
  /** When it was first deployed. */
  readonly since: Date;
  readonly cursor_json: string | null;
  readonly lease: string;
  readonly failures: number;
  /** On the database's clock, which all replicas share. */
  readonly now: Date;
}

export function claimDue(
  sql: Sql,
  types: readonly TimedType[],
  limit: number,
  leaseMs: number,
): Promise<LeasedTrigger[]> {
  return sql.query(
    `update scheduler.triggers set lease = gen_random_uuid(), due_at = now() + $3 * interval '1 ms'
     where id = any(array(
       select id from scheduler.triggers where due_at <= now() and type = any($1) order by due_at limit $2
       for no key update skip locked
     ))
     returning *, now()`,
    [types, limit, leaseMs],
  );
}

export async function msUntilDue(sql: Sql, types: readonly TimedType[]): Promise<number> {
  const [row] = await sql.query<{ ms: number | null }>(
    'select (extract(epoch from min(due_at) - now()) * 1000)::float8 as ms from scheduler.triggers where type = any($1)',
    [types],
  );
  return Math.ceil(row?.ms ?? Infinity);
}
