import { isObject, own, type Json } from '@greenroom/workflow';
import { SAMPLE_KEYS } from '../metrics/sample.js';
import type { TestCase } from '../records/test-case.js';
import type { Failure } from '../records/test-run.js';
import { judgeEquality } from './output.js';

const KEY = 'expected_output';

/** `expectedFinalState` is written for a judge model. Without one, only its `expected_output` can be compared. */
export function judgeFinalState(testCase: TestCase, output: Json): { failures: Failure[]; notes: string[] } {
  const { expectedFinalState: state = {}, targetMetrics = [] } = testCase;
  if (targetMetrics.length > 0) return { failures: [], notes: Object.keys(state).flatMap(noteForMetrics) };
  const expectedOutput = own(state, KEY);
  const isDescription = typeof expectedOutput === 'string' && (isObject(output) || Array.isArray(output));
  const failures = isDescription ? [] : judgeEquality({ ...testCase, expectedOutput }, output);
  const notes = Object.keys(state).flatMap((key) => {
    if (key !== KEY) return `expectedFinalState.${key} is not checked: only a judge model reads it`;
    return isDescription ? `expectedFinalState.${KEY} is not checked: it is text, and the output is not` : [];
  });
  return { failures: failures.map((failure) => ({ ...failure, location: ['expectedFinalState', KEY] })), notes };
}

function noteForMetrics(key: string): string | [] {
  if (key === 'actual_output') return "expectedFinalState.actual_output is scored in place of the run's output";
  return SAMPLE_KEYS.includes(key) ? [] : `expectedFinalState.${key} is not checked: no metric reads it`;
}
