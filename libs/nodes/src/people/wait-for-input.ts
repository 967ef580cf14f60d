import { defineNode } from '@greenroom/engine';
import { isObject, json } from '@greenroom/workflow';
import { z } from 'zod';
import { text } from '../config/fields.js';
import { compileAnswerSchema } from './check-answer.js';

export const waitForInput = defineNode({
  type: 'wait-for-input',
  description: "Waits for a person's answer, which is its output. The node's `timeoutSeconds` limits the wait.",
  role: 'step',
  config: z.strictObject({
    message: text.optional().describe('What the person is asked'),
    schema: json
      .refine((schema) => isObject(schema) || typeof schema === 'boolean', 'must be a JSON Schema')
      .optional()
      .meta({ type: ['object', 'boolean'], description: 'A JSON Schema. An answer that does not fit is refused' }),
  }),
  exampleOutput: { address: '12 Mill Lane' },
  // No answer could fit a broken schema, so that fails the node before anyone is asked.
  run: ({ config: ask }) =>
    ask.schema === undefined ? { ask } : compileAnswerSchema(ask.schema).then(() => ({ ask })),
});
