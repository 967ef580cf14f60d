import { defineNode, NodeError } from '@greenroom/engine';
import type { Json } from '@greenroom/workflow';
import { z } from 'zod';
import { ask, questionFields } from './question.js';

export const DECISION_SCHEMA = {
  type: 'object',
  properties: { approved: { type: 'boolean' }, comment: { type: 'string' } },
  required: ['approved'],
  additionalProperties: false,
};

export function requireApproval(answer: Json): void {
  const { approved, comment } = answer as { approved: boolean; comment?: string };
  if (!approved) throw new NodeError(comment ? `rejected: ${comment}` : 'rejected');
}

export const approval = defineNode({
  type: 'approval',
  description: 'Waits for a person to answer `{approved, comment?}`. A rejection fails the node.',
  role: 'step',
  config: z.strictObject(questionFields),
  exampleOutput: { approved: true, comment: 'Within budget' },
  run: ({ config }) => ask({ ...config, schema: DECISION_SCHEMA }),
  answered(answer) {
    requireApproval(answer);
    return answer;
  },
});
