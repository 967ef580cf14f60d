import type { traces } from '@greenroom/contracts';
import { logLevelSchema, type LogLevel } from '@greenroom/engine';
import type { Sql } from '@greenroom/platform';
import { encode } from '@greenroom/workflow';
import { lineOf, type LogRow } from '../reading/log-row.js';
import { fold, FOLDED_MESSAGE } from './folding.js';

const MATCHING = `from traces.logs
  where ($1::uuid is null or execution_id = $1) and ($2::uuid is null or workflow_id = $2)
    and (kind = $3 or $3::text is null and ($1 is not null or kind <> 'test'))
    and ($4::text is null or started_by = $4) and ($5::text is null or node_id = $5) and ($6::text[] is null or level = any($6))
    and ($7::float8 is null or time >= to_timestamp($7 / 1000)) and ($8::float8 is null or time < to_timestamp($8 / 1000))
    and ($9::text is null or strpos(${FOLDED_MESSAGE}, $9 collate "C") > 0)`;

export async function searchLogs(sql: Sql, request: traces.SearchLogsRequest): Promise<traces.SearchLogsResponse> {
  const { filter = {}, newestFirst, after, skip, limit, countUpTo } = request;
  const values = valuesOf(filter);
  const [beyond, order] = newestFirst
    ? ['(time, execution_id, sequence) < ($12, $13, $14)', 'time desc, execution_id desc, sequence desc']
    : ['(execution_id, sequence) > ($13::uuid, $14::int)', 'execution_id, sequence'];
  const rows = await sql.query<LogRow>(
    `select * ${MATCHING} and ($12::timestamptz is null or ${beyond}) order by ${order} offset $10 limit $11`,
    [...values, skip, limit, after && new Date(after.time), after?.executionId, after?.sequence],
  );
  const linesJson = rows.map((row) => encode(lineOf(row)));
  // A page that is not full has found the end, and a search for rare text need not read everything twice.
  if (rows.length < limit && (rows.length > 0 || skip === 0)) return { linesJson, total: skip + rows.length };
  const [count] = await sql.query<{ total: number }>(
    `select count(*)::float8 as total from (select ${MATCHING} limit $10) lines`,
    [...values, countUpTo],
  );
  return { linesJson, total: count?.total ?? 0 };
}

function valuesOf({
  executionId,
  workflowId,
  kind,
  startedBy,
  nodeId,
  level,
  since,
  until,
  text,
}: traces.LogFilter): unknown[] {
  const levels = level && logLevelSchema.options.slice(logLevelSchema.options.indexOf(level as LogLevel));
  return [executionId, workflowId, kind, startedBy, nodeId, levels, since, until, text && fold(text)];
}
