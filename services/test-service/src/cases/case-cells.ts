import type { TestCase } from '@greenroom/scoring';
import { encode } from '@greenroom/workflow';

export const CELL_COLUMNS = 'case_json, tags_json, disabled';

export function cellsOf(testCase: TestCase): unknown[] {
  const { tags = [], disabled = false } = testCase;
  return [encode(testCase), tags.map((tag) => encode(tag)), disabled];
}
