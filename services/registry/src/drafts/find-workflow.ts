import { isUuid } from '@greenroom/platform';
import { isObject, problem, type Json, type Problem } from '@greenroom/workflow';
import type { EntityManager } from 'typeorm';
import { WorkflowEntity } from './workflow.entity.js';

/** The one workflow with that id or name, or why there is none. */
export async function findWorkflow(
  manager: EntityManager,
  reference: string,
): Promise<{ id: string } | { fault: string }> {
  const where = [{ name: reference }, ...(isUuid(reference) ? [{ id: reference }] : [])];
  const [found, another] =
    reference === '' ? [] : await manager.find(WorkflowEntity, { select: { id: true }, where, take: 2 });
  return found && !another
    ? found
    : { fault: `${another ? 'more than one' : 'no'} workflow has the name or id "${reference}"` };
}

/** A handler is looked up when a run fails, which is too late to learn that its name is wrong. */
export async function handlerProblems(manager: EntityManager, document: Json): Promise<Problem[]> {
  const handler = isObject(document) && isObject(document.settings) ? document.settings.onFailure : undefined;
  const found = typeof handler === 'string' ? await findWorkflow(manager, handler) : undefined;
  return found && 'fault' in found
    ? [problem('invalid_config', `settings.onFailure: ${found.fault}`, ['settings', 'onFailure'])]
    : [];
}
