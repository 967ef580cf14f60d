import type { TestCase } from '@greenroom/scoring';
import type { Suite } from '../files/test-files.js';

export interface Selection {
  readonly tag?: readonly string[];
  readonly sealed?: boolean;
}

/** The suites that have a case to run, with only those cases. */
export function select(suites: readonly Suite[], { tag: wanted, sealed }: Selection): Suite[] {
  const isChosen = ({ disabled, tags = [] }: TestCase): boolean =>
    !disabled && (wanted?.some((tag) => tags.includes(tag)) ?? true);
  return suites
    .map((suite) => ({ ...suite, cases: suite.cases.filter(({ testCase }) => isChosen(testCase)) }))
    .filter(({ cases }) => cases.length > 0)
    .map((suite) => (sealed ? seal(suite) : suite));
}

export function seal(suite: Suite): Suite {
  return { ...suite, cases: suite.cases.map((entry) => ({ ...entry, testCase: { ...entry.testCase, live: false } })) };
}

export function nothingFound(suites: readonly Suite[], paths: readonly string[], { tag: wanted }: Selection): string {
  const tagged = wanted ? ` with the tag ${wanted.join(' or ')}` : '';
  const what = suites.length === 0 ? 'test file (NAME.test.yaml, .yml or .json)' : `enabled test${tagged}`;
  return `found no ${what} in ${paths.join(', ')}`;
}
