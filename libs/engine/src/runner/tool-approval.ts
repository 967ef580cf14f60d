import { asText, compileConfig, type Json, type Scope } from '@greenroom/workflow';
import type { Question } from '../machine/entry.js';
import type { Task } from '../machine/state.js';
import { NodeError } from './node-definition.js';

export const DECISION_SCHEMA = {
  type: 'object',
  properties: { approved: { type: 'boolean' }, comment: { type: 'string' } },
  required: ['approved'],
  additionalProperties: false,
};

/** Throws for an answer that fits DECISION_SCHEMA and says no. */
export function requireApproval(answer: Json, retry?: NodeError['retry']): void {
  const { approved, comment } = answer as { approved: boolean; comment?: string };
  if (!approved) throw new NodeError(comment ? `rejected: ${comment}` : 'rejected', retry);
}

/** Whether it is a model's call of a tool that a person has yet to approve. */
export function needsApproval({ approved, frame: { errand }, step }: Task): boolean {
  const approval = step.node.tool?.approval;
  if (approved || !approval || errand?.purpose !== 'call') return false;
  return approval === true || (approval.only?.includes(errand.tool ?? '') ?? true);
}

export function approvalQuestion({ frame: { errand, owner }, step }: Task, scope: Scope): Question {
  const approval = step.node.tool?.approval;
  const tool = errand?.tool ?? step.id;
  const { message = `May ${owner?.step.id ?? 'the agent'} call ${tool}?`, approvers } =
    typeof approval === 'object' ? approval : {};
  return {
    message: asText(compileConfig({ message }, {})?.(scope).message ?? message),
    schema: DECISION_SCHEMA,
    data: { tool, arguments: errand?.input ?? null },
    ...(approvers && { approvers }),
  };
}
