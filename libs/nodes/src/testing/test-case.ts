import { defineNode } from '@greenroom/engine';
import { canvasCaseSchema, TEST_CASE_NODE } from '@greenroom/scoring';

export const testCase = defineNode({
  type: TEST_CASE_NODE,
  description:
    'A [test case](testing.md#cases-on-the-canvas) that is kept in its workflow. It takes no edge, and is no part ' +
    'of any run.',
  role: 'test',
  config: canvasCaseSchema,
  verbatim: Object.keys(canvasCaseSchema.shape),
  exampleOutput: null,
});
