import { scheduler, type bus } from '@greenroom/contracts';
import { columnsOf, type Sql } from '@greenroom/platform';
import { recordFailures } from '../failures/record-failures.js';
import { readMail } from '../inbox/inbox.js';
import { recordQuestions } from '../inbox/waits.js';
import type { Ended } from '../metrics/run-metrics.service.js';
import { lockRuns, type ActiveRun, type ActiveState } from '../queue/active-run.js';
import { admit, type Ready } from '../queue/admit.js';
import { writeCommits, type Accepted } from './write-commits.js';

const { StopType } = scheduler;

export interface Appended {
  readonly standings: scheduler.Standing[];
  readonly ready: Ready[];
  readonly ended: Ended[];
  readonly notices: [executionId: string, notice: bus.RunNotice][];
}

/** Appends a group of commits in one transaction. One from a stale worker is refused, and the others are not affected. */
export async function append(sql: Sql, commits: readonly scheduler.Commit[]): Promise<Appended> {
  const runs = new Map(
    (
      await lockRuns(
        sql,
        commits.map(({ executionId }) => executionId),
      )
    ).map((run) => [run.execution_id, run]),
  );
  const leaseOf = ({ executionId, epoch }: scheduler.Commit): ActiveRun | undefined => {
    const run = runs.get(executionId);
    return Number(run?.epoch) === epoch ? run : undefined;
  };

  // A commit whose reply was lost comes again, with a number that is already taken, or even twice in one group.
  const fresh = new Map<string, { commit: scheduler.Commit; run: ActiveRun }>();
  for (const commit of commits) {
    const run = leaseOf(commit);
    if (run?.state === 'leased' && run.commits === commit.number) fresh.set(commit.executionId, { commit, run });
  }

  await consumeMail(sql, [...fresh.values()]);
  const mail = await readMail(sql, [...runs.values()]);
  const accepted = [...fresh.values()].map(({ commit, run }): Accepted => {
    const hasMail = mail.has(commit.executionId);
    return { commit, run, hasMail, state: nextState(commit, run, hasMail) };
  });
  const ended = accepted.length > 0 ? await writeCommits(sql, accepted) : [];
  await recordQuestions(
    sql,
    accepted.map(({ commit }) => commit),
  );

  await recordFailures(
    sql,
    accepted.filter(({ run }) => run.trace_logs === null).map(({ commit }) => commit),
  );

  const freed = accepted.filter(({ run, state }) => run.holds_slot && state !== 'leased' && state !== 'ready');
  const yielded = accepted
    .filter(({ state }) => state === 'ready')
    .map(({ run }) => ({ execution_id: run.execution_id, deaths: 0 }));
  const states = new Map(accepted.map(({ run, state }) => [run.execution_id, state]));
  return {
    standings: commits.map((commit) => {
      const run = leaseOf(commit);
      const keepsRun = (states.get(commit.executionId) ?? run?.state) === 'leased';
      return { held: run !== undefined, inbox: (run && keepsRun && mail.get(commit.executionId)) || [] };
    }),
    ready: [
      ...yielded,
      ...(await admit(
        sql,
        freed.map(({ run }) => run.lane),
      )),
    ],
    ended,
    notices: accepted.flatMap(noticeOf),
  };
}

function nextState({ stop }: scheduler.Commit, { wanted }: ActiveRun, hasMail: boolean): ActiveState {
  if (stop === StopType.STOP_TYPE_ENDED) return 'tracing';
  if (stop === StopType.STOP_TYPE_YIELDED) return wanted === 'pause' ? 'paused' : 'ready';
  // Parking with a message unread would leave it unread for good.
  if (stop === StopType.STOP_TYPE_UNSPECIFIED || hasMail) return 'leased';
  if (wanted === 'pause') return 'paused';
  return stop === StopType.STOP_TYPE_PARKED ? 'parked' : 'ready';
}

/** Deletes the messages that the commits act on; for a run that has ended, all of them. */
async function consumeMail(sql: Sql, fresh: readonly Pick<Accepted, 'commit' | 'run'>[]): Promise<void> {
  const consumed = fresh
    .filter(({ run }) => run.has_mail)
    .flatMap(({ commit }) =>
      (commit.ending ? [null] : commit.consumed).map((id) => ({ executionId: commit.executionId, id })),
    );
  if (consumed.length === 0) return;
  await sql.query(
    `delete from scheduler.inbox i using unnest($1::uuid[], $2::bigint[]) c (execution_id, id)
     where i.execution_id = c.execution_id and (c.id is null or i.id = c.id)`,
    columnsOf(
      consumed,
      (c) => c.executionId,
      (c) => c.id,
    ),
  );
}

function noticeOf({ commit: { executionId, ending, replyPacked }, state }: Accepted): Appended['notices'] {
  const parked = state === 'parked' || state === 'paused';
  const status = ending?.status ?? (state === 'paused' ? 'paused' : 'running');
  return ending || parked || replyPacked !== undefined ? [[executionId, { status, parked, replyPacked }]] : [];
}
