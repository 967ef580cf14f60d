import type { scheduler } from '@greenroom/contracts';
import { columnsOf, joinJson, jsonTexts, type Sql } from '@greenroom/platform';

/** Leaving a recent renewal as it is leaves every index as it is. The holder counts on only half of its lease. */
const RECENT_SHARE_OF_LEASE = 1 / 20;

/** Whether a commit only adds entries to a run that goes on, as those around an effect do. */
export function isStep({ stop, replyPacked, share, questions, state, shares, consumed }: scheduler.Commit): boolean {
  const changes = questions.length + state.length + shares.length + consumed.length;
  return !stop && replyPacked === undefined && !share && changes === 0;
}

/**
 * Appends steps in one statement, and says which. It leaves those that need a decision to `append`: the run has mail,
 * the lease has moved, or the commit has come before.
 */
export async function appendSteps(sql: Sql, commits: readonly scheduler.Commit[], leaseMs: number): Promise<boolean[]> {
  const rows = await sql.query<{ place: number }>(
    `with moved as (
       update scheduler.active a
       set commits = c.number + 1, done = c.done, deaths = case when c.advances then 0 else a.deaths end,
         started_at = coalesce(a.started_at, to_timestamp(c.started_ms / 1000)),
         since = case when a.since < now() - $8 * interval '1 ms' then now() else a.since end
       from unnest($1::uuid[], $2::bigint[], $3::int[], $4::int[], $5::bool[], $6::float8[], ${jsonTexts('$7')})
         with ordinality as c (id, epoch, number, done, advances, started_ms, entries, place)
       where a.execution_id = c.id and (a.state, a.epoch, a.commits, a.has_mail) is not distinct from ('leased', c.epoch, c.number, false)
         and a.execution_id = any(array(
           select execution_id from scheduler.active where execution_id = any($1) order by execution_id for update
         ))
       returning c.id, c.number, c.entries, c.place
     ), journaled as (
       insert into scheduler.journal select id, number, entries from moved where entries is not null
     )
     select place::int from moved`,
    [
      ...columnsOf(
        commits,
        (commit) => commit.executionId,
        (commit) => commit.epoch,
        (commit) => commit.number,
        (commit) => commit.done,
        (commit) => commit.advances,
        (commit) => commit.startedAt,
      ),
      joinJson(commits.map((commit) => commit.entriesPacked)),
      leaseMs * RECENT_SHARE_OF_LEASE,
    ],
  );
  const appended = new Set(rows.map(({ place }) => place - 1));
  return commits.map((_, index) => appended.has(index));
}
