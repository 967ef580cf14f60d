import { traces } from '@greenroom/contracts';
import { Database, Lifetime, RpcController } from '@greenroom/platform';
import type { OnApplicationBootstrap } from '@nestjs/common';
import { forgetRuns } from '../statistics/node-tallies.js';

const ROWS_AT_ONCE = 5_000;
const RUNS_AT_ONCE = 500;
/** The longest that the bus keeps a message. */
const LATEST_PART = '1 hour';

/** The collector's part of the retention that the scheduler carries out. */
@RpcController(traces.TraceServiceService)
export class RetentionController implements OnApplicationBootstrap {
  constructor(
    private readonly database: Database,
    private readonly lifetime: Lifetime,
  ) {}

  onApplicationBootstrap(): void {
    this.lifetime.every('deleting late parts of deleted traces', 60_000, () => this.deleteAgain());
  }

  async deleteTraces({ executionIds }: traces.DeleteTracesRequest): Promise<traces.DeleteTracesResponse> {
    await this.database.query(
      'insert into traces.deleted select unnest($1::uuid[]) order by 1 on conflict do nothing',
      [executionIds],
    );
    return { more: await this.deleteSome(executionIds) };
  }

  /** A part that was sent twice may be stored after its trace was deleted. Looking once more costs the ingest nothing. */
  private async deleteAgain(): Promise<boolean> {
    const rows = await this.database.query<{ execution_id: string }>(
      `select execution_id from traces.deleted where at < now() - interval '${LATEST_PART}' order by at limit ${RUNS_AT_ONCE}`,
    );
    const ids = rows.map(({ execution_id }) => execution_id);
    if (ids.length === 0) return false;
    if (!(await this.deleteSome(ids)))
      await this.database.query('delete from traces.deleted where execution_id = any($1::uuid[])', [ids]);
    return true;
  }

  /** True if there may be more. */
  private async deleteSome(ids: readonly string[]): Promise<boolean> {
    await this.database.transaction((sql) => forgetRuns(sql, ids));
    let more = false;
    for (const table of ['awaited', 'logs', 'spans']) {
      const [result] = await this.database.query<{ more: boolean }>(
        `with found as (select ctid as place from traces.${table} where execution_id = any($1::uuid[]) limit ${ROWS_AT_ONCE}),
           deleted as (delete from traces.${table} where ctid = any(array(select place from found)))
         select count(*) = ${ROWS_AT_ONCE} as more from found`,
        [ids],
      );
      more ||= result?.more === true;
    }
    return more;
  }
}
