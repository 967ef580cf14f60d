import { traces } from '@greenroom/contracts';
import { Database, RpcController } from '@greenroom/platform';
import { encode, MIB } from '@greenroom/workflow';
import { lineOf, type LogRow } from './log-row.js';

const BYTES_PER_PAGE = 4 * MIB;

@RpcController(traces.TraceServiceService)
export class TracesController {
  constructor(private readonly database: Database) {}

  async readSpans({
    executionId,
    fromPosition,
    skip,
    limit,
  }: traces.ReadSpansRequest): Promise<traces.ReadSpansResponse> {
    const rows = await this.database.query<{ position: number; span_packed: string | null }>(
      `select position, case when coalesce(sum(octet_length(span_packed)) over before, 0) < $5 then span_packed end as span_packed
       from (select * from traces.spans where execution_id = $1 and position >= $2 order by position offset $3 limit $4) page
       window before as (order by position rows between unbounded preceding and 1 preceding)
       order by position`,
      [executionId, fromPosition, skip, limit + 1, BYTES_PER_PAGE],
    );
    const spansPacked = rows.slice(0, limit).flatMap(({ span_packed }) => span_packed ?? []);
    const total = fromPosition === 0 ? await this.aggregate('count(*)', 'spans', executionId) : 0;
    return { spansPacked, total, nextPosition: rows[spansPacked.length]?.position };
  }

  async readLogs({ executionId, afterSequence, limit }: traces.ReadLogsRequest): Promise<traces.ReadLogsResponse> {
    const rows = await this.database.query<LogRow>(
      'select * from traces.logs where execution_id = $1 and sequence > $2 order by sequence limit $3',
      [executionId, afterSequence, limit],
    );
    const unbroken = rows.filter(({ sequence }, index) => sequence === afterSequence + index + 1);
    return {
      linesJson: unbroken.map((row) => encode(lineOf(row))),
      total: await this.aggregate('max(sequence)', 'logs', executionId),
    };
  }

  private async aggregate(expression: string, table: 'spans' | 'logs', executionId: string): Promise<number> {
    const [row] = await this.database.query<{ value: number | null }>(
      `select ${expression}::int as value from traces.${table} where execution_id = $1`,
      [executionId],
    );
    return row?.value ?? 0;
  }
}
