import { createHash } from 'node:crypto';
import { registry } from '@greenroom/contracts';
import { Database, isUuid, Peers, Refusal, type Sql } from '@greenroom/platform';
import { casesOnCanvas } from '@greenroom/scoring';
import { decodeAs, type Bundle } from '@greenroom/workflow';
import { Injectable } from '@nestjs/common';
import { CELL_COLUMNS, cellsOf } from './case-cells.js';

/**
 * The cases of a draft's `test-case` nodes. The document is the truth, so its rows are brought in line with it
 * whenever they are about to be read: there is no message to lose between a save and a test.
 */
@Injectable()
export class Canvas {
  constructor(
    private readonly database: Database,
    private readonly peers: Peers,
  ) {}

  /** Runs `work` in a transaction in which the workflow's cases match the draft that it is given, valid or not. */
  withDraft<Result>(workflowId: string, work: (sql: Sql, bundleJson: string) => Promise<Result>): Promise<Result> {
    return this.inTurn(workflowId, async (sql) => {
      const lookups = isUuid(workflowId) ? [{ workflowId, edition: registry.Edition.EDITION_DRAFT }] : [];
      const bundleJson = (await this.peers.registry.resolve({ lookups })).resolutions[0]?.bundleJson;
      if (bundleJson === undefined) throw new Refusal('not-found', 'there is no workflow with that id');
      await mirror(sql, workflowId, decodeAs<Bundle>(bundleJson));
      return work(sql, bundleJson);
    });
  }

  async refresh(workflowId: string): Promise<void> {
    await this.withDraft(workflowId, () => Promise.resolve());
  }

  /** Without the lock, an older draft could be mirrored after a newer one. */
  inTurn<Result>(workflowId: string, work: (sql: Sql) => Promise<Result>): Promise<Result> {
    return this.database.transaction(async (sql) => {
      if (isUuid(workflowId)) await sql.query('select pg_advisory_xact_lock(hashtext($1))', [`cases ${workflowId}`]);
      return work(sql);
    });
  }
}

/** A node's case keeps its id, and so its results, for as long as the node keeps its own. */
export function idOfNodeCase(workflowId: string, nodeId: string): string {
  const hex = createHash('sha256').update(`${workflowId} ${nodeId}`).digest('hex');
  return hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-8$3-8$4-$5');
}

async function mirror(sql: Sql, workflowId: string, [{ document }]: Bundle): Promise<void> {
  const rows = await sql.query<{ node_id: string; case_json: string }>(
    'select node_id, case_json from tests.cases where workflow_id = $1 and node_id is not null',
    [workflowId],
  );
  const stale = new Map(rows.map(({ node_id, case_json }) => [node_id, case_json]));
  for (const { nodeId, testCase } of casesOnCanvas(document)) {
    const cells = cellsOf(testCase);
    if (stale.get(nodeId) !== cells[0]) {
      await sql.query(
        `insert into tests.cases (id, workflow_id, node_id, ${CELL_COLUMNS}) values ($1, $2, $3, $4, $5, $6)
         on conflict (id) do update set (${CELL_COLUMNS}, updated_at) = ($4, $5, $6, now())`,
        [idOfNodeCase(workflowId, nodeId), workflowId, nodeId, ...cells],
      );
    }
    stale.delete(nodeId);
  }
  if (stale.size > 0)
    await sql.query('delete from tests.cases where workflow_id = $1 and node_id = any($2)', [
      workflowId,
      [...stale.keys()],
    ]);
}
