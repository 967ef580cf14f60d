import { tests } from '@greenroom/contracts';
import { Database, RpcController } from '@greenroom/platform';

const BATCHES_AT_ONCE = 10;

/** The test service's part of the retention that the scheduler carries out. */
@RpcController(tests.TestServiceService)
export class RetentionController {
  constructor(private readonly database: Database) {}

  /** A batch goes whole: without its oldest runs, one that failed could read as passed. */
  async deleteOldBatches({ endedBefore }: tests.DeleteOldBatchesRequest): Promise<tests.DeleteOldBatchesResponse> {
    await this.database.query('delete from tests.replays where started_at < $1', [new Date(endedBefore)]);
    const deleted = await this.database.query(
      `delete from tests.batches where id = any(array(
         select id from tests.batches where completed_at < $1 order by completed_at limit ${BATCHES_AT_ONCE} for update skip locked
       ))
       returning id`,
      [new Date(endedBefore)],
    );
    return { more: deleted.length === BATCHES_AT_ONCE };
  }

  /** A file is in use if its id is anywhere in a stored case, or in a case that has yet to run. */
  async findReferences({ executionIds, fileIds }: tests.FindReferencesRequest): Promise<tests.FindReferencesResponse> {
    const [found] = await this.database.query<tests.FindReferencesResponse>(
      `select array(
           select execution_id::text from tests.runs where execution_id = any($1::uuid[])
           union
           select tried::text from tests.runs, unnest(tried_ids) tried
           where tried_ids <> '{}' and tried_ids && $1 and tried = any($1)
         ) as "executionIds",
         array(
           select distinct word from (
             select case_json from tests.cases
             union all
             select case_json from tests.runs
             where batch_id in (select id from tests.batches where completed_at is null) and state <> 'ended'
           ) cases, string_to_table(case_json, '"') word
           where cardinality($2::text[]) > 0 and word = any($2)
         ) as "fileIds"`,
      [executionIds, fileIds],
    );
    return found as tests.FindReferencesResponse;
  }
}
