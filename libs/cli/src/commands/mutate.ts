import { dirname } from 'node:path';
import { mutationReportOf, testMutants, type MutantResult, type MutationReport } from '@greenroom/mutation';
import { catalog } from '@greenroom/nodes';
import { isError } from '@greenroom/workflow';
import type { Backend } from '../backend/backend.js';
import { EXIT, type ExitStatus } from '../exit.js';
import type { Suite } from '../files/test-files.js';
import { interruptibly } from '../interruption.js';
import { printJson } from '../output/json.js';
import { printProblems } from '../output/problems.js';
import { stderr, stdout } from '../output/terminal.js';

export interface MutateOptions {
  readonly json?: boolean;
  /** A percentage. */
  readonly minMutationScore?: number;
}

type Placed = MutantResult & { readonly where: string };

/** `greenroom test --mutate`. A workflow's mutants face the cases of all its test files together. */
export async function mutate(suites: readonly Suite[], options: MutateOptions, backend: Backend): Promise<ExitStatus> {
  const mutants: Placed[] = [];
  const unusable: MutationReport['unusable'] = [];
  for (const workflow of new Map(suites.map((suite) => [suite.workflow.key, suite.workflow])).values()) {
    const { bundle, file, key } = workflow;
    const errors = (await backend.validate(bundle)).problems.filter(isError);
    printProblems(stderr, workflow, errors);
    if (errors.length > 0) return EXIT.failure;

    const cases = suites
      .filter((suite) => suite.workflow.key === key)
      .flatMap((suite) => suite.cases.map(({ testCase }) => testCase));
    const report = await interruptibly((signal) =>
      testMutants(bundle, cases, {
        catalog,
        signal,
        test: (mutant, some, watcher) => backend.test(mutant, some, watcher, dirname(file.path)),
        onProgress: (done, total) => stderr.showStatus(`${file.path}: ${done} of ${total} mutants`),
      }),
    );
    mutants.push(...report.mutants.map((mutant) => ({ ...mutant, where: file.where(mutant.location) })));
    unusable.push(...report.unusable);
  }
  stderr.showStatus('');

  const report = mutationReportOf(mutants, unusable);
  if (options.json) await printJson(report);
  else printReport(report);
  const floor = options.minMutationScore ?? 0;
  const isBelow = report.summary.killed * 100 < floor * report.summary.total;
  if (isBelow) stderr.print(['red', `The mutation score is below ${floor}%.`]);
  return isBelow || unusable.length > 0 ? EXIT.failure : EXIT.success;
}

function printReport({ summary, mutants, unusable }: Omit<MutationReport, 'mutants'> & { mutants: Placed[] }): void {
  for (const { name, reason } of unusable)
    stdout.printBlock([['red', `Left out, as it does not pass sealed: ${name}: `]], reason);
  const unnoticed = mutants.filter(({ status }) => status !== 'killed');
  if (unnoticed.length > 0) stdout.print(['bold', 'No test noticed these changes:']);
  for (const { where, nodeId, description, status } of unnoticed) {
    stdout.print(['dim', `  ${where}: `], `${nodeId}: ${description}`, [
      'dim',
      status === 'uncovered' ? ' (no test reaches the node)' : '',
    ]);
  }
  const { total, killed, score } = summary;
  stdout.print([
    killed === total ? 'green' : 'yellow',
    `${total} mutants: ${killed} killed, ${total - killed} survived (${Math.floor(score * 100)}%)`,
  ]);
}
