import { defineNode, NodeError } from '@greenroom/engine';
import { z } from 'zod';
import { text } from '../config/fields.js';

export const fail = defineNode({
  type: 'fail',
  description: 'Fails on purpose. Like any node, it has an output only if the failure is handled.',
  role: 'step',
  config: z.strictObject({ message: text.describe('The error') }),
  exampleOutput: { error: { message: 'Too light: 12' } },
  run({ config }) {
    throw new NodeError(config.message);
  },
});
