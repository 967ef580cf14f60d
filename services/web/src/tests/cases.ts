import type { StoredTestCase, TestCase } from '../api/types';

/** Whether it may make no call to the outside. Unless it says, that goes by whether it has mocks. */
export function isSealed({ live, mocks }: TestCase): boolean {
  return live === undefined ? mocks !== undefined : live === false;
}

/** The case without what the server keeps about it. */
export function bare({ id, processId, nodeId, createdAt, updatedAt, lastRun, ...testCase }: StoredTestCase): TestCase {
  return testCase;
}
