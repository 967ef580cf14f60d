import type { sessions } from '@greenroom/contracts';
import { columnsOf, type Sql } from '@greenroom/platform';
import { encode } from '@greenroom/workflow';
import type { Session } from '../sessions/session.js';

export interface Changed {
  readonly id: string;
  /** The one that the change was made to. */
  readonly version: number;
  readonly session: Session;
}

type Written = Changed & { readonly stateJson: string };

const TURN_COLUMNS = ['number', 'message_json', 'accepted_at', 'started_at', 'ended_at', 'ending_json', 'speech_json'];

/** In one statement. Gives the changes that were stored: those whose version was still the newest. */
export async function writeSessions(
  sql: Sql,
  written: readonly Written[],
  leaseMs: number,
): Promise<(Written & { events: sessions.StoredEvent[] })[]> {
  const changes = written.map((change) => ({
    ...change,
    events: change.session.events.map((event) => ({
      id: change.id,
      type: event.type,
      seq: event.seq,
      eventJson: encode(event),
    })),
  }));
  const turns = changes.flatMap(({ id, session }) =>
    [...session.turnChanges].map(([turn, change]) => ({ id, turn, ...change })),
  );
  const stored = await sql.query<{ id: string }>(
    `with c as (
       select * from unnest($1::uuid[], $2::int[], $3::text[], $4::bool[], $5::float8[]) as c (id, version, state, is_idle, lease_ms)
     ), stored as (
       update sessions.sessions s set version = s.version + 1, state_json = c.state, touched_at = now()
       from c
       where s.id = c.id and s.version = c.version
         -- Locking in order keeps two replicas from deadlocking.
         and s.id = any(array(select id from sessions.sessions where id = any($1) order by id for no key update))
       returning c.*
     ), leased as (
       insert into sessions.leases select id, now() + lease_ms * interval '1 ms' from stored where not is_idle and lease_ms is not null
       on conflict (session_id) do update set until = excluded.until
     ), idle as (
       delete from sessions.leases where session_id = any(array(select id from stored where is_idle))
     ), events as (
       insert into sessions.events
       select * from unnest($6::uuid[], $7::int[], $8::text[], $9::text[]) as e (id, seq, type, event) where id in (select id from stored)
     ), turns as (
       insert into sessions.turns as t
       select * from unnest($10::uuid[], $11::uuid[], $12::int[], $13::text[], $14::timestamptz[], $15::timestamptz[],
         $16::timestamptz[], $17::text[], $18::text[]) as n (session_id)
       where session_id in (select id from stored)
       on conflict (session_id, id) do update
       set ${TURN_COLUMNS.map((column) => `${column} = coalesce(excluded.${column}, t.${column})`).join(', ')}
     )
     select id from stored`,
    [
      ...columnsOf(
        changes,
        (c) => c.id,
        (c) => c.version,
        (c) => c.stateJson,
        (c) => c.session.state.current === undefined,
        ({ session: { lease } }) => lease && (lease === 'renew' ? leaseMs : 0),
      ),
      ...columnsOf(
        changes.flatMap(({ events }) => events),
        (e) => e.id,
        (e) => e.seq,
        (e) => e.type,
        (e) => e.eventJson,
      ),
      ...columnsOf(
        turns,
        (t) => t.id,
        (t) => t.turn,
        (t) => t.number,
        (t) => t.message && encode(t.message),
        (t) => t.acceptedAt,
        (t) => t.startedAt,
        (t) => t.endedAt,
        (t) => t.ending && encode(t.ending),
        (t) => t.speech && encode(t.speech),
      ),
    ],
  );
  const ids = new Set(stored.map(({ id }) => id));
  return changes.filter(({ id }) => ids.has(id));
}
