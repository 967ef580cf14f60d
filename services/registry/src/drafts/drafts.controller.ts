import { randomBytes, randomUUID } from 'node:crypto';
import { registry } from '@greenroom/contracts';
import { catalog } from '@greenroom/nodes';
import { Database, Refusal, RpcController } from '@greenroom/platform';
import { decode, decodeAs, encode, nameOf, validate, workflowSchema, type Bundle } from '@greenroom/workflow';
import type { EntityManager } from 'typeorm';
import { noteTriggerChange, TriggerChanges } from '../triggers/trigger-changes.service.js';
import { draftBundle } from '../versions/bundles.js';
import { findWorkflow } from './find-workflow.js';
import { noSuchWorkflow, workflowId } from './workflow-id.js';
import { WorkflowEntity } from './workflow.entity.js';

@RpcController(registry.RegistryServiceService)
export class DraftsController {
  private readonly manager: EntityManager;

  constructor(
    database: Database,
    private readonly triggers: TriggerChanges,
  ) {
    this.manager = database.orm.manager;
  }

  async saveWorkflow({ id, documentJson }: registry.SaveWorkflowRequest): Promise<registry.SaveWorkflowResponse> {
    const draft = {
      name: workflowSchema.shape.name.safeParse(nameOf(decode(documentJson))).data ?? '',
      draftJson: documentJson,
    };
    if (id !== undefined) {
      await this.manager.update(WorkflowEntity, { id: workflowId(id) }, draft);
      return this.getWorkflow({ id });
    }
    const created = { ...draft, id: randomUUID(), webhookSecret: randomBytes(32).toString('base64url') };
    await this.manager.insert(WorkflowEntity, created);
    return this.getWorkflow(created);
  }

  /** Problems are found on each read, since they depend on the other workflows. */
  async getWorkflow({ id }: registry.GetWorkflowRequest): Promise<registry.GetWorkflowResponse> {
    const workflow = await this.manager.findOneBy(WorkflowEntity, { id: workflowId(id) });
    if (!workflow) throw noSuchWorkflow();
    const { problems } = validate(
      await draftBundle(this.manager, { id, document: decode(workflow.draftJson) }),
      catalog,
    );
    return { draft: { info: infoOf(workflow), documentJson: workflow.draftJson, problemsJson: encode(problems) } };
  }

  async findWorkflow({ referenceJson }: registry.FindWorkflowRequest): Promise<registry.FindWorkflowResponse> {
    const found = await findWorkflow(this.manager, decodeAs<string>(referenceJson));
    if ('fault' in found) throw new Refusal('not-found', found.fault);
    return found;
  }

  async listWorkflows({ page, pageSize }: registry.ListWorkflowsRequest): Promise<registry.ListWorkflowsResponse> {
    const [workflows, total] = await this.manager.findAndCount(WorkflowEntity, {
      select: { id: true, name: true, deployedVersion: true, createdAt: true, updatedAt: true },
      order: { createdAt: 'DESC', id: 'ASC' },
      skip: (page - 1) * pageSize,
      take: pageSize,
    });
    return { workflows: workflows.map(infoOf), total };
  }

  async deleteWorkflow({ id }: registry.DeleteWorkflowRequest): Promise<registry.DeleteWorkflowResponse> {
    await this.triggers.transaction(id, async (manager) => {
      const { affected } = await manager.delete(WorkflowEntity, { id: workflowId(id) });
      if (affected === 0) throw noSuchWorkflow();
      await noteTriggerChange(manager, id, 'deleted');
    });
    return {};
  }

  async validate({ documentJson = 'null', bundleJson }: registry.ValidateRequest): Promise<registry.ValidateResponse> {
    const bundle =
      bundleJson === undefined
        ? await draftBundle(this.manager, { document: decode(documentJson) })
        : decodeAs<Bundle>(bundleJson);
    return { validationJson: encode(validate(bundle, catalog)) };
  }
}

function infoOf({ id, name, deployedVersion, createdAt, updatedAt }: WorkflowEntity): registry.WorkflowInfo {
  return {
    id,
    nameJson: encode(name || null),
    deployedVersion: deployedVersion ?? undefined,
    createdAt: createdAt.toISOString(),
    updatedAt: updatedAt.toISOString(),
  };
}
