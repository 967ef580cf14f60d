import { traces } from '@greenroom/contracts';
import { Database, isUuid, Refusal, RpcController } from '@greenroom/platform';
import { searchLogs } from './search-logs.js';

const PATIENCE_SECONDS = 10;
const QUERY_CANCELED = '57014';

@RpcController(traces.TraceServiceService)
export class LogsController {
  private lastWideSearch: Promise<unknown> = Promise.resolve();

  constructor(private readonly database: Database) {}

  async searchLogs(request: traces.SearchLogsRequest): Promise<traces.SearchLogsResponse> {
    const { executionId, workflowId } = request.filter ?? {};
    if ([executionId, workflowId].some((id) => id !== undefined && !isUuid(id))) return { linesJson: [], total: 0 };
    if (executionId !== undefined) return searchLogs(this.database, request);

    // A search across runs may read every line. They take turns, so that the ingest always has connections.
    const deadline = performance.now() + PATIENCE_SECONDS * 1_000;
    const found = this.lastWideSearch.then(() => this.searchUntil(deadline, request));
    this.lastWideSearch = found.catch(() => undefined);
    return found;
  }

  private searchUntil(deadline: number, request: traces.SearchLogsRequest): Promise<traces.SearchLogsResponse> {
    return this.database.transaction(async (sql) => {
      await sql.query(`set local statement_timeout = ${Math.max(1, Math.ceil(deadline - performance.now()))}`);
      return searchLogs(sql, request).catch((error: unknown) => {
        if ((error as { code?: string }).code !== QUERY_CANCELED) throw error;
        const advice = 'narrow it by workflowId, level, since or until';
        throw new Refusal('unprocessable', `the search took longer than ${PATIENCE_SECONDS} s; ${advice}`);
      });
    });
  }
}
