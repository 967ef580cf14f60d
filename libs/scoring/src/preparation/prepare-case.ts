import { chooseTrigger, type NodeCatalog, type Program, type Script } from '@greenroom/engine';
import {
  ExpressionError,
  isError,
  parseShape,
  shapeIssues,
  unfitValue,
  type Json,
  type Problem,
} from '@greenroom/workflow';
import { withRow } from '../datasets/rows.js';
import { metricFaults } from '../metrics/judge-metrics.js';
import { filledCaseSchema, type TestCase } from '../records/test-case.js';
import { failureAt, type Failure } from '../records/test-run.js';
import { expectationFaults } from './expectation-faults.js';
import { scriptFaults } from './script-faults.js';

const filledSchema = filledCaseSchema.strip();

/** What to run for a case. */
export interface PreparedCase {
  readonly trigger: string;
  readonly input: Json;
  readonly script: Script;
}

/** Checks a case against its workflow before anything runs. `faults` are all the reasons why it cannot be judged. */
export async function prepareCase(
  written: TestCase,
  program: Program,
  catalog: NodeCatalog,
): Promise<PreparedCase | { faults: Failure[] }> {
  const testCase = filled(written);
  if ('faults' in testCase) return testCase;
  const { inputNodeId, inputData: input = {}, mocks, live, answers, state, now, seed, run, timeoutSeconds } = testCase;
  const script = { mocks, live, answers, state, now, seed, run, timeoutSeconds };
  const trigger = chooseTrigger(program, inputNodeId);
  const unfit = unfitValue(input);
  const faults = [
    ...('fault' in trigger ? [failureAt(['inputNodeId'], `inputNodeId: ${trigger.fault}`)] : []),
    ...(unfit ? [failureAt(['inputData'], `inputData ${unfit}`)] : []),
    ...metricFaults(testCase),
    ...repeatFaults(testCase),
    ...scriptFaults(script, program, catalog),
    ...(await expectationFaults(testCase, program, catalog)),
  ];
  return 'fault' in trigger || faults.length > 0 ? { faults } : { trigger: trigger.id, input, script };
}

function filled(written: TestCase): TestCase | { faults: Failure[] } {
  try {
    const testCase = withRow(written);
    const issues = shapeIssues(parseShape(filledSchema, testCase).error);
    return issues.length > 0
      ? { faults: issues.map(({ location, message }) => failureAt(location, message)) }
      : testCase;
  } catch (error) {
    if (error instanceof ExpressionError) return { faults: [failureAt(['dataset'], `dataset: ${error.message}`)] };
    throw error;
  }
}

function repeatFaults({ repeat, minPassRate }: TestCase): Failure[] {
  if (minPassRate === undefined || repeat !== undefined) return [];
  return [failureAt(['minPassRate'], 'minPassRate: it needs repeat, the number of tries')];
}

/** Why no case of an invalid workflow can be judged. */
export function workflowFaults(problems: readonly Problem[]): Failure[] {
  return problems.filter(isError).map(({ message }) => failureAt([], `the workflow is invalid: ${message}`));
}
