import { catalog } from '@greenroom/nodes';
import { measureCoverage, reportOf, shortfalls, type Report } from '@greenroom/scoring';
import { workflowSchema } from '@greenroom/workflow';
import { printJson } from '../output/json.js';
import { testRunsOf } from '../output/suite-result.js';
import { stderr, stdout } from '../output/terminal.js';
import { printSummary } from '../output/test-summary.js';
import type { TestedSuite } from './run-suites.js';

export interface Outcome {
  readonly json?: boolean;
  /** A percentage. */
  readonly minCoverage?: number;
}

/** Prints the report, and says whether every case passed and the coverage is enough. */
export async function conclude(
  results: readonly TestedSuite[],
  { json, minCoverage = 0 }: Outcome,
  startedAt: number,
): Promise<boolean> {
  const report = reportOn(results);
  if (json) await printJson(report);
  else printSummary(stdout, report, performance.now() - startedAt);

  const total = results.flatMap(({ suite }) => suite.cases).length;
  if (report.summary.total < total)
    stderr.print(`Interrupted: ${total - report.summary.total} of ${total} did not run.`);
  const short = shortfalls(report.coverage, minCoverage);
  for (const line of short) stderr.print(['red', `Only ${line}.`]);
  return report.summary.passed === total && short.length === 0;
}

export function reportOn(results: readonly TestedSuite[]): Report {
  const workflows = new Map(
    results.flatMap(({ suite: { workflow }, isValid }) => (isValid ? [[workflow.key, workflow]] : [])),
  );
  const tested = [...workflows.values()].map(({ key, file }) => ({
    workflow: workflowSchema.parse(file.document),
    covered: testRunsOf(results.filter(({ suite }) => suite.workflow.key === key)).map(({ covered }) => covered),
  }));
  return reportOf(testRunsOf(results), measureCoverage(tested, catalog));
}
