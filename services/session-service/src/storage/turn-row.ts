import type { ChatMessage, Turn, TurnEnding } from '@greenroom/conversation';
import { decodeAs, MIB } from '@greenroom/workflow';
import { isInHistory, type SessionState } from '../sessions/session.js';

export interface TurnRow {
  readonly id: string;
  readonly number: number;
  readonly message_json: string;
  readonly accepted_at: Date;
  readonly started_at: Date | null;
  readonly ended_at: Date | null;
  readonly ending_json: string | null;
  readonly speech_json: string | null;
}

/** Selects the turns of the session `$1` that match, in order, until their answers pass 4 MiB. The first always comes. */
export function withinBytes(matching: string, order: string): string {
  return `select * from (
      select *, sum(octet_length(message_json) + coalesce(octet_length(ending_json), 0))
        over (order by ${order} rows between unbounded preceding and 1 preceding) as before
      from sessions.turns where session_id = $1 and ${matching}
    ) turns where coalesce(before, 0) < ${4 * MIB} order by ${order}`;
}

export function turnOf(row: TurnRow, state: SessionState): Turn {
  return {
    id: row.id,
    number: row.number,
    message: decodeAs<ChatMessage>(row.message_json),
    acceptedAt: row.accepted_at.toISOString(),
    startedAt: row.started_at?.toISOString() ?? null,
    endedAt: row.ended_at?.toISOString() ?? null,
    ending: decodeAs<TurnEnding | null>(row.ending_json ?? 'null'),
    inHistory: isInHistory(state, row.number),
  };
}
