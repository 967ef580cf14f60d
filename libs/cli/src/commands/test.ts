import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { catalog } from '@greenroom/nodes';
import { measureCoverage, reportOf, type Coverage, type TestCase, type TestRun } from '@greenroom/scoring';
import { isError, workflowSchema } from '@greenroom/workflow';
import type { Backend } from '../backend/backend.js';
import { EXIT, Unusable, unusablePath, type ExitStatus } from '../exit.js';
import { loadSuites, type Suite } from '../files/test-files.js';
import type { WorkflowFile } from '../files/workflow-files.js';
import { interruptibly } from '../interruption.js';
import { printJson } from '../output/json.js';
import { junitOf } from '../output/junit.js';
import { printProblems } from '../output/problems.js';
import { stderr, stdout } from '../output/terminal.js';
import { testRunsOf, type SuiteResult } from '../output/suite-result.js';
import { TestProgress } from '../output/test-progress.js';
import { printSummary } from '../output/test-summary.js';
import type { MutateOptions } from './mutate.js';

export interface TestOptions extends MutateOptions {
  readonly mutate?: boolean;
  readonly tag?: readonly string[];
  readonly sealed?: boolean;
  readonly junit?: string;
}

export async function test(paths: readonly string[], options: TestOptions, backend: Backend): Promise<ExitStatus> {
  const startedAt = performance.now();
  const suites = select(await loadSuites(paths), paths, options);
  if (options.mutate) return (await import('./mutate.js')).mutate(suites, options, backend);
  // Tried before the cases run, which also leaves no earlier report to be taken for this one.
  if (options.junit !== undefined) await writeJunit(options.junit, '');
  const workflows = await validWorkflows(suites, backend);

  const total = suites.flatMap(({ cases }) => cases).length;
  const progress = options.json ? undefined : new TestProgress(stdout, total);
  const results = suites.map((suite): SuiteResult => ({ suite, testRuns: [] }));
  await interruptibly(async (signal) => {
    for (const result of results) if (!signal.aborted) await runSuite(result, backend, signal, progress);
  });

  const report = reportOf(testRunsOf(results), coverageOf(workflows, results));
  if (options.json) await printJson(report);
  else printSummary(stdout, report, performance.now() - startedAt);
  if (options.junit !== undefined) await writeJunit(options.junit, junitOf(results));
  if (report.summary.total < total)
    stderr.print(`Interrupted: ${total - report.summary.total} of ${total} did not run.`);
  return report.summary.passed === total ? EXIT.success : EXIT.failure;
}

function select(suites: readonly Suite[], paths: readonly string[], { tag: wanted, sealed }: TestOptions): Suite[] {
  const isChosen = ({ disabled, tags = [] }: TestCase): boolean =>
    !disabled && (wanted?.some((tag) => tags.includes(tag)) ?? true);
  const selected = suites
    .map((suite) => ({
      ...suite,
      cases: suite.cases
        .filter(({ testCase }) => isChosen(testCase))
        .map((entry) => (sealed ? { ...entry, testCase: { ...entry.testCase, live: false } } : entry)),
    }))
    .filter(({ cases }) => cases.length > 0);
  if (selected.length > 0) return selected;

  const tagged = wanted ? ` with the tag ${wanted.join(' or ')}` : '';
  const what = suites.length === 0 ? 'test file (NAME.test.yaml, .yml or .json)' : `enabled test${tagged}`;
  throw new Unusable([`found no ${what} in ${paths.join(', ')}`]);
}

/** Prints the errors of the others, whose cases can only say that there are some. */
async function validWorkflows(suites: readonly Suite[], backend: Backend): Promise<WorkflowFile[]> {
  const valid: WorkflowFile[] = [];
  for (const workflow of new Map(suites.map((suite) => [suite.workflow.key, suite.workflow])).values()) {
    const errors = (await backend.validate(workflow.bundle)).problems.filter(isError);
    printProblems(stderr, workflow, errors);
    if (errors.length === 0) valid.push(workflow);
  }
  return valid;
}

function runSuite(result: SuiteResult, backend: Backend, signal: AbortSignal, progress?: TestProgress): Promise<void> {
  const { file, workflow, cases } = result.suite;
  const onTestRun = (testRun: TestRun, index: number): void => {
    result.testRuns[index] = { ...testRun, file: file.path };
    progress?.update(result);
  };
  progress?.begin(result);
  return backend.test(
    workflow.bundle,
    cases.map(({ testCase }) => testCase),
    { signal, onTestRun },
    dirname(workflow.file.path),
  );
}

function coverageOf(workflows: readonly WorkflowFile[], results: readonly SuiteResult[]): Coverage {
  const tested = workflows.map(({ key, file }) => ({
    workflow: workflowSchema.parse(file.document),
    covered: testRunsOf(results.filter(({ suite }) => suite.workflow.key === key)).map(({ covered }) => covered),
  }));
  return measureCoverage(tested, catalog);
}

async function writeJunit(path: string, xml: string): Promise<void> {
  // Leaving out the option's value would make it take the test file that follows.
  if (/\.(ya?ml|json)$/i.test(path)) throw new Unusable([`--junit ${path}: name the XML file to write`]);
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, xml);
  } catch (error) {
    throw unusablePath(`--junit ${path}`, error);
  }
}
