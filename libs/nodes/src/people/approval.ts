import { defineNode, NodeError } from '@greenroom/engine';
import { z } from 'zod';
import { text } from '../config/fields.js';

const ANSWER_SCHEMA = {
  type: 'object',
  properties: { approved: { type: 'boolean' }, comment: { type: 'string' } },
  required: ['approved'],
  additionalProperties: false,
};

export const approval = defineNode({
  type: 'approval',
  description:
    'Waits for a person to answer `{approved, comment?}`. A rejection fails the node, and is not retried. ' +
    "The node's `timeoutSeconds` limits the wait.",
  role: 'step',
  config: z.strictObject({ message: text.optional().describe('What the person is asked') }),
  exampleOutput: { approved: true, comment: 'Within budget' },
  run: ({ config }) => ({ ask: { ...config, schema: ANSWER_SCHEMA } }),
  answered(answer) {
    const { approved, comment } = answer as { approved: boolean; comment?: string };
    if (!approved) throw new NodeError(comment ? `rejected: ${comment}` : 'rejected', { permanent: true });
    return answer;
  },
});
