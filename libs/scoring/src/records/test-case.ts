import { endedStatusSchema, scriptSchema } from '@greenroom/engine';
import { checkSchema, json } from '@greenroom/workflow';
import { z } from 'zod';

const nodeNamesSchema = z.array(z.string());

const expectedFileSchema = z.strictObject({
  namePattern: z.string().min(1).max(1_000).describe('A glob: *, ?, [a-z] and {a,b}'),
  minSize: z.number().min(0).optional().describe('In bytes'),
  maxSize: z.number().min(0).optional(),
  mediaType: z.string().optional(),
});

// Accepting these would let a case pass on an expectation that nothing had checked.
const needsJudge = z.never({ error: 'is not supported: Greenroom has no judge model to score it with' }).optional();

export const testCaseSchema = scriptSchema.extend({
  name: z.string().max(1_000).regex(/\S/, 'must not be empty'),
  description: z.string().optional(),
  tags: z.array(z.string()).optional(),
  disabled: z.boolean().optional().describe('Leaves it out of batches'),
  inputNodeId: z.string().optional().describe('The trigger; needed only when there are several'),
  inputData: json.optional().describe("The trigger's output, verbatim; {} by default"),
  expectedStatus: endedStatusSchema.optional().describe('completed by default'),
  expectedError: z.string().optional().describe("Text that the run's error must contain"),
  assertions: z.array(checkSchema).optional().describe('Checks on the final context'),
  expectedOutput: json.optional().describe("Must equal the run's output"),
  expectedOutputSchema: json.optional().describe("A JSON Schema for the run's output"),
  ignoreFields: z
    .array(z.string())
    .optional()
    .describe('Dot paths that expectedOutput and expectedOutputSchema say nothing about; * is any one key or index'),
  expectedNodePath: nodeNamesSchema.optional().describe('These completed, in this order; others may come between'),
  expectedSkipped: nodeNamesSchema.optional().describe('These never ran'),
  expectedFiles: z
    .strictObject({
      count: z.int().min(0).optional(),
      files: z.array(expectedFileSchema).max(1_000).optional().describe('Each needs a file of its own'),
    })
    .optional(),
  targetMetrics: needsJudge,
  expectedFinalState: needsJudge,
});

export const testFileSchema = z.strictObject({
  workflow: z.string().min(1).describe("The workflow's file, relative to this one"),
  live: scriptSchema.shape.live.describe('For each case that does not set its own'),
  tests: z.array(testCaseSchema),
});

export type TestCase = z.output<typeof testCaseSchema>;
export type TestFile = z.output<typeof testFileSchema>;
export type ExpectedFile = z.output<typeof expectedFileSchema>;

/** A file's cases, each complete in itself. */
export function casesOf({ live, tests }: TestFile): TestCase[] {
  return live === undefined ? tests : tests.map((testCase) => ({ live, ...testCase }));
}

/** No node of it can reach outside, so it can run beside others. */
export function isSealed({ mocks, live = mocks === undefined }: TestCase): boolean {
  return Array.isArray(live) ? live.length === 0 : !live;
}
