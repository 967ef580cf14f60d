import type { LogLine } from '@greenroom/engine';
import { decodeAs } from '@greenroom/workflow';

export interface LogRow {
  execution_id: string;
  sequence: number;
  time: Date;
  level: LogLine['level'];
  event: LogLine['event'];
  message_json: string;
  node_id: string | null;
  span_id: string | null;
  status: LogLine['status'] | null;
}

export function lineOf(row: LogRow): LogLine {
  return {
    sequence: row.sequence,
    executionId: row.execution_id,
    time: row.time.toISOString(),
    level: row.level,
    event: row.event,
    message: decodeAs<string>(row.message_json),
    nodeId: row.node_id ?? undefined,
    spanId: row.span_id ?? undefined,
    status: row.status ?? undefined,
  };
}
