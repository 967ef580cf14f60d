import { registry } from '@greenroom/contracts';
import { Database, Refusal, RpcController } from '@greenroom/platform';
import { decode, encode, LIMITS, theLimit } from '@greenroom/workflow';
import { draftBundle } from '../versions/bundles.js';
import { noSuchWorkflow, workflowId } from './workflow-id.js';
import { WorkflowEntity } from './workflow.entity.js';

/** Pins are kept beside the draft and not in it, so that no deployed version can hold one. */
@RpcController(registry.RegistryServiceService)
export class PinsController {
  constructor(private readonly database: Database) {}

  async setPin({ workflowId: id, nodeId, outputJson }: registry.SetPinRequest): Promise<registry.SetPinResponse> {
    await this.database.transaction(async (sql) => {
      const found = await sql.query('select from registry.workflows where id = $1 for no key update', [workflowId(id)]);
      if (found.length === 0) throw noSuchWorkflow();
      await sql.query('delete from registry.pins where workflow_id = $1 and node_id = $2', [id, nodeId]);
      if (outputJson === undefined) return;
      await sql.query('insert into registry.pins values ($1, $2, $3)', [id, nodeId, outputJson]);
      const [over] = await sql.query(
        'select from registry.pins where workflow_id = $1 having sum(octet_length(output_json)) > $2',
        [id, LIMITS.valueBytes],
      );
      if (over) throw new Refusal('too-large', `a workflow's pins would be larger than ${theLimit('valueBytes')}`);
    });
    return {};
  }

  async getPins({ workflowId: id }: registry.GetPinsRequest): Promise<registry.GetPinsResponse> {
    const rows = await this.database.query<{ node_id: string | null; output_json: string }>(
      'select node_id, output_json from registry.workflows left join registry.pins on workflow_id = id where id = $1 order by node_id',
      [workflowId(id)],
    );
    if (rows.length === 0) throw noSuchWorkflow();
    const pins = rows.flatMap(({ node_id, output_json }) => (node_id === null ? [] : [[node_id, decode(output_json)]]));
    return { pinsJson: encode(Object.fromEntries(pins)) };
  }

  async getDraftBundle({
    workflowId: id,
    documentJson,
  }: registry.GetDraftBundleRequest): Promise<registry.GetDraftBundleResponse> {
    const { manager } = this.database.orm;
    const workflow = await manager.findOneBy(WorkflowEntity, { id: workflowId(id) });
    if (!workflow) throw noSuchWorkflow();
    return {
      bundleJson: encode(await draftBundle(manager, { id, document: decode(documentJson ?? workflow.draftJson) })),
    };
  }
}
