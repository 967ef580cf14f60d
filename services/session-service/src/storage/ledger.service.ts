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
}

interface Request {
  readonly id: string;
  readonly fresh: boolean;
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

  /**
   * `edit` may be called more than once, and must refuse before it changes anything. One that might refuse, or do
   * nothing, because of how the session stands needs it `fresh`: a version that is not written to is not found stale.
   */
  async change<Result>(id: string, edit: (session: Session) => Result, fresh = true): Promise<Result> {
    if (!isUuid(id)) throw noSuchSession();
    const outcome = await this.submit({ id: id.toLowerCase(), edit, fresh });
    if ('error' in outcome) throw outcome.error;
    return outcome.value as Result;
  }

  private async apply(requests: readonly Request[]): Promise<Outcome[]> {
    const outcomes = new Map<Request, Outcome>();
    for (const { id, fresh } of requests) if (fresh) this.known.delete(id);
    for (let left = requests; left.length > 0;) {
      const rows = await this.load(left.map(({ id }) => id));
      const changes = new Map<string, Changed>();
      for (const request of left) outcomes.set(request, tryEdit(request, rows, changes));
      const stale = await this.store([...changes.values()], rows);
      left = left.filter(({ id }) => stale.has(id));
    }
    return requests.map((request) => outcomes.get(request) as Outcome);
  }

  private async load(ids: readonly string[]): Promise<Map<string, Row | undefined>> {
    const rows = new Map(ids.map((id) => [id, this.known.get(id)]));
    const missing = [...rows].flatMap(([id, row]) => (row ? [] : id));
    if (missing.length === 0) return rows;
    const found = await this.database.frequent.query<{
      id: string;
      version: number;
      info_json: string;
      state_json: string;
    }>('select id, version, info_json, state_json from sessions.sessions where id = any($1::uuid[])', [missing]);
    for (const { id, version, info_json, state_json } of found)
      rows.set(id, { version, info: decodeAs<SessionInfo>(info_json), stateJson: state_json });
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
    session: new Session(row.info, decodeAs<SessionState>(row.stateJson)),
  };
  changes.set(id, change);
  try {
    return { value: edit(change.session) };
  } catch (error) {
    return { error };
  }
}
