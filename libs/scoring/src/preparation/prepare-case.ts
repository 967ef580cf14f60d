import { chooseTrigger, type NodeCatalog, type Program, type Script } from '@greenroom/engine';
import { isError, unfitValue, type Json, type Problem } from '@greenroom/workflow';
import type { TestCase } from '../records/test-case.js';
import { failureAt, type Failure } from '../records/test-run.js';
import { expectationFaults } from './expectation-faults.js';
import { scriptFaults } from './script-faults.js';

/** What to run for a case. */
export interface PreparedCase {
  readonly trigger: string;
  readonly input: Json;
  readonly script: Script;
}

/** Checks a case against its workflow before anything runs. `faults` are all the reasons why it cannot be judged. */
export async function prepareCase(
  testCase: TestCase,
  program: Program,
  catalog: NodeCatalog,
): Promise<PreparedCase | { faults: Failure[] }> {
  const { inputNodeId, inputData: input = {}, mocks, live, answers, now, seed, run, timeoutSeconds } = testCase;
  const script = { mocks, live, answers, now, seed, run, timeoutSeconds };
  const trigger = chooseTrigger(program, inputNodeId);
  const unfit = unfitValue(input);
  const faults = [
    ...('fault' in trigger ? [failureAt(['inputNodeId'], `inputNodeId: ${trigger.fault}`)] : []),
    ...(unfit ? [failureAt(['inputData'], `inputData ${unfit}`)] : []),
    ...scriptFaults(script, program, catalog),
    ...(await expectationFaults(testCase, program)),
  ];
  return 'fault' in trigger || faults.length > 0 ? { faults } : { trigger: trigger.id, input, script };
}

/** Why no case of an invalid workflow can be judged. */
export function workflowFaults(problems: readonly Problem[]): Failure[] {
  return problems.filter(isError).map(({ message }) => failureAt([], `the workflow is invalid: ${message}`));
}
