import { traces } from '@greenroom/contracts';
import { Database, Lifetime, RpcController } from '@greenroom/platform';
import type { OnApplicationBootstrap } from '@nestjs/common';
import { readNodeTotals, tallyRuns } from './node-tallies.js';

const TALLY_MS = 1_000;
const BATCH = 1_000;

/** Keeps the totals of each node, behind the ingest. A reader also counts the traces that are not in them yet. */
@RpcController(traces.TraceServiceService)
export class NodeTotalsController implements OnApplicationBootstrap {
  constructor(
    private readonly database: Database,
    private readonly lifetime: Lifetime,
  ) {}

  onApplicationBootstrap(): void {
    this.lifetime.every('tallying nodes', TALLY_MS, async () => {
      const due = await this.database.query(
        'select from traces.runs where tallied < spans order by created_at limit 1',
      );
      return due.length > 0 && (await this.database.transaction((sql) => tallyRuns(sql, BATCH))) === BATCH;
    });
  }

  async getNodeTotals({ workflowId, since }: traces.GetNodeTotalsRequest): Promise<traces.GetNodeTotalsResponse> {
    return { nodes: await readNodeTotals(this.database, workflowId, since) };
  }
}
