import { sessionNotices } from '@greenroom/contracts';
import type { SessionInfo } from '@greenroom/conversation';
import { batched, Bus, CONFIG, Database, isOutage, isUuid } from '@greenroom/platform';
import { decodeAs, encode } from '@greenroom/workflow';
import { Inject, Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { SessionConfig } from '../session-service.config.js';
import { noSuchSession, Session, type SessionState } from '../sessions/session.js';
import { writeSessions, type Changed } from './write-sessions.js';

/** In characters of up to three bytes each, against NATS's limit of 1 MiB for a message. */
const NOTICE_LENGTH = 300_000;

interface Row {
  readonly version: number;
  readonly info: SessionInfo;
  readonly stateJson: string;
  /** Those that were asked about when it was read, and exist. */
  readonly turns?: readonly string[];
}

interface Needs {
  /** An edit that might refuse, or do nothing, needs it: a version that is not written to is not found stale. */
  readonly fresh?: boolean;
  /** The turn that the edit asks `hasTurn` about. */
  readonly turn?: string;
}

interface Request extends Needs {
  readonly id: string;
  readonly edit: (session: Session) => unknown;
}

type Outcome = { readonly value: unknown } | { readonly error: unknown };

/**
 * Changes sessions. Any replica may change any session: a change is made to the version last seen, and is made again
 * if another replica has stored a newer one. The changes of all sessions share statements.
 */
@Injectable()
export class Ledger {
  private readonly known = new LRUCache<string, Row>({ max: 20_000 });
  private readonly submit = batched((requests: Request[]) => this.apply(requests), {
    isolate: (error) => !isOutage(error),
  });

  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
    @Inject(CONFIG) private readonly config: SessionConfig,
  ) {}

  /** `edit` may be called more than once, and must refuse before it changes anything. */
  async change<Result>(
    id: string,
    edit: (session: Session) => Result,
    { fresh = true, turn }: Needs = {},
  ): Promise<Result> {
    if (!isUuid(id)) throw noSuchSession();
    const outcome = await this.submit({ id: id.toLowerCase(), edit, fresh, turn });
    if ('error' in outcome) throw outcome.error;
    return outcome.value as Result;
  }

  private async apply(requests: readonly Request[]): Promise<Outcome[]> {
    const outcomes = new Map<Request, Outcome>();
    for (const { id, fresh } of requests) if (fresh) this.known.delete(id);
    for (let left = requests; left.length > 0;) {
      const rows = await this.load(left);
      const changes = new Map<string, Changed>();
      for (const request of left) outcomes.set(request, tryEdit(request, rows, changes));
      const stale = await this.store([...changes.values()], rows);
      left = left.filter(({ id }) => stale.has(id));
    }
    return requests.map((request) => outcomes.get(request) as Outcome);
  }

  private async load(requests: readonly Request[]): Promise<Map<string, Row | undefined>> {
    const rows = new Map(requests.map(({ id }) => [id, this.known.get(id)]));
    const missing = [...rows].flatMap(([id, row]) => (row ? [] : id));
    if (missing.length === 0) return rows;
    const found = await this.database.frequent.query<Omit<Row, 'info'> & { id: string; info_json: string }>(
      `select id, version, info_json, state_json as "stateJson",
         array(select id::text from sessions.turns where session_id = s.id and id = any($2::uuid[])) as turns
       from sessions.sessions s where id = any($1::uuid[])`,
      [missing, requests.flatMap(({ turn }) => turn ?? [])],
    );
    for (const { id, info_json, ...row } of found) rows.set(id, { ...row, info: decodeAs<SessionInfo>(info_json) });
    return rows;
  }

  /** Gives the sessions that had changed meanwhile. */
  private async store(edited: readonly Changed[], rows: ReadonlyMap<string, Row | undefined>): Promise<Set<string>> {
    const changes = edited
      .map((change) => ({ ...change, stateJson: encode(change.session.state) }))
      .filter(
        ({ id, session, stateJson }) =>
          session.lease ?? (session.turnChanges.size > 0 || stateJson !== rows.get(id)?.stateJson),
      );
    // Forgotten first: if the reply is lost, nobody knows which version is the newest.
    for (const { id } of changes) this.known.delete(id);
    const stored =
      changes.length > 0
        ? await writeSessions(this.database.frequent, changes, this.config.GREENROOM_SESSION_LEASE_MS)
        : [];
    for (const { id, version, session, stateJson, events } of stored) {
      this.known.set(id, { version: version + 1, info: session.info, stateJson });
      let room = NOTICE_LENGTH;
      const fitting = events.filter(({ eventJson }) => (room -= eventJson.length) > 0);
      if (events.length > 0) this.bus.announce(sessionNotices(id), { events: fitting, head: session.state.seq });
    }
    const storedIds = new Set(stored.map(({ id }) => id));
    return new Set(changes.flatMap(({ id }) => (storedIds.has(id) ? [] : id)));
  }
}

function tryEdit(
  { id, edit }: Request,
  rows: ReadonlyMap<string, Row | undefined>,
  changes: Map<string, Changed>,
): Outcome {
  const row = rows.get(id);
  if (!row) return { error: noSuchSession() };
  const change = changes.get(id) ?? {
    id,
    version: row.version,
    session: new Session(row.info, decodeAs<SessionState>(row.stateJson), row.turns),
  };
  changes.set(id, change);
  try {
    return { value: edit(change.session) };
  } catch (error) {
    return { error };
  }
}
