import { scheduler } from '@greenroom/contracts';
import { Database, RpcController } from '@greenroom/platform';
import { hashOf } from '@greenroom/runs';
import { MIB } from '@greenroom/workflow';

const KEYS_PER_PAGE = 1_000;
const BYTES_PER_PAGE = 2 * MIB;

@RpcController(scheduler.SchedulerServiceService)
export class StateController {
  constructor(private readonly database: Database) {}

  async readState({ storeHash, keyJson, from }: scheduler.ReadStateRequest): Promise<scheduler.ReadStateResponse> {
    const rows = await this.database.query<{ key_hash: string; key_json: string; value_json: string | null }>(
      `select key_hash, key_json, case when coalesce(sum(octet_length(value_json)) over before, 0) < $5 then value_json end as value_json
       from (
         select * from (
           select distinct on (key_hash) * from scheduler.node_state
           where store_hash = $1 and ($2::text is null or key_hash = $2) and key_hash >= $3 order by key_hash, version desc
         ) newest where value_json is not null limit $4
       ) page
       window before as (order by key_hash rows between unbounded preceding and 1 preceding)
       order by key_hash`,
      [storeHash, keyJson && hashOf(keyJson), from, KEYS_PER_PAGE + 1, BYTES_PER_PAGE],
    );
    const values = rows
      .slice(0, KEYS_PER_PAGE)
      .flatMap(({ key_json, value_json }) => (value_json === null ? [] : { keyJson: key_json, valueJson: value_json }));
    return { values, next: rows[values.length]?.key_hash };
  }

  async clearState({ storeHash }: scheduler.ClearStateRequest): Promise<scheduler.ClearStateResponse> {
    await this.database.query('delete from scheduler.node_state where store_hash = $1', [storeHash]);
    return {};
  }

  async rewindState({ sessionId, executionIds }: scheduler.RewindStateRequest): Promise<scheduler.RewindStateResponse> {
    await this.database.query(
      'delete from scheduler.node_state where session_id = $1 and (cardinality($2::uuid[]) = 0 or execution_id = any($2))',
      [sessionId, executionIds],
    );
    return {};
  }
}
