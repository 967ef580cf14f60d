import { executionSchema, executionSummarySchema, logLineSchema, spanSchema, waitSchema } from '@greenroom/engine';
import { batchSchema, storedCaseSchema, testCaseSchema, testRunSchema, testStatsSchema } from '@greenroom/scoring';
import { checkSchema, problemSchema, validationSchema } from '@greenroom/workflow';
import { roleSchema } from '../access/principal.js';
import { documentSchema, draftSchema, workflowInfoSchema } from '../workflows/workflow.schema.js';

/** The names that shapes have in the OpenAPI document, and so in generated clients. `.meta({ id })` names one too. */
export const SHARED_SCHEMAS = {
  Batch: batchSchema,
  Check: checkSchema,
  Draft: draftSchema,
  Execution: executionSchema,
  ExecutionSummary: executionSummarySchema,
  LogLine: logLineSchema,
  Problem: problemSchema,
  Role: roleSchema,
  Span: spanSchema,
  StoredTestCase: storedCaseSchema,
  TestCase: testCaseSchema,
  TestRun: testRunSchema,
  TestStats: testStatsSchema,
  Validation: validationSchema,
  Wait: waitSchema,
  Workflow: documentSchema,
  WorkflowInfo: workflowInfoSchema,
};
