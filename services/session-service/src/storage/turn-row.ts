import type { ChatMessage, Turn, TurnEnding } from '@greenroom/conversation';
import { decodeAs } from '@greenroom/workflow';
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
