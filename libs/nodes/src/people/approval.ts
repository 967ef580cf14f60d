import { DECISION_SCHEMA, defineNode, requireApproval } from '@greenroom/engine';
import { z } from 'zod';
import { ask, questionFields } from './question.js';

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
