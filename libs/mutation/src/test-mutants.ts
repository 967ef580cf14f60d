import type { TestCase, TestRun } from '@greenroom/scoring';
import type { Bundle, Catalog } from '@greenroom/workflow';
import { mutantsOf, type Mutant } from './mutants.js';
import { mutationReportOf, type MutantResult, type MutationReport } from './report.js';

export interface Laboratory {
  readonly catalog: Catalog;
  /** Runs cases, reporting each as it ends. Once the signal aborts, it may stop early. */
  test(
    bundle: Bundle,
    cases: readonly TestCase[],
    watcher: { signal: AbortSignal; onTestRun(testRun: TestRun, index: number): void },
  ): Promise<void>;
  /** Aborting it rejects with its reason. */
  readonly signal: AbortSignal;
  onProgress?(done: number, total: number): void;
}

interface Witness {
  readonly testCase: TestCase;
  readonly covers: ReadonlySet<string>;
}

const MUTANTS_AT_ONCE = 2;
/** A mutant may wait for ever, so a case gets this many times what it took unchanged, and at least a few seconds. */
const TIME_FACTOR = 10;
const LEAST_SECONDS = 5;

/** Runs the cases, sealed, against each mutant of a valid bundle. Only those that reach its node can notice it. */
export async function testMutants(
  bundle: Bundle,
  cases: readonly TestCase[],
  lab: Laboratory,
): Promise<MutationReport> {
  const { witnesses, unusable } = await baseline(bundle, cases, lab);
  const mutants = mutantsOf(bundle, lab.catalog);
  const results: (MutantResult | undefined)[] = [];
  const queue = mutants.entries();
  let done = 0;

  async function work(): Promise<void> {
    for (const [at, mutant] of queue) {
      results[at] = await judge(mutant, witnesses, lab);
      lab.signal.throwIfAborted();
      lab.onProgress?.((done += 1), mutants.length);
    }
  }
  await Promise.all(Array.from({ length: MUTANTS_AT_ONCE }, work));
  return mutationReportOf(
    results.filter((result) => result !== undefined),
    unusable,
  );
}

async function baseline(
  bundle: Bundle,
  cases: readonly TestCase[],
  lab: Laboratory,
): Promise<{ witnesses: Witness[]; unusable: MutationReport['unusable'] }> {
  const sealed = cases.map(({ turns, ...testCase }): TestCase => {
    return { ...withoutMetrics(testCase), ...(turns && { turns: turns.map(withoutMetrics) }), live: false };
  });
  const testRuns: TestRun[] = [];
  await lab.test(bundle, sealed, { signal: lab.signal, onTestRun: (testRun, at) => (testRuns[at] = testRun) });
  lab.signal.throwIfAborted();

  const witnesses = sealed.flatMap((testCase, at) => {
    const { status, durationSeconds, covered } = testRuns[at] ?? {};
    if (status !== 'passed') return [];
    const timeoutSeconds = Math.min(
      testCase.timeoutSeconds ?? Infinity,
      Math.max(LEAST_SECONDS, TIME_FACTOR * (durationSeconds ?? 0)),
    );
    return [{ testCase: { ...testCase, timeoutSeconds }, covers: new Set(covered?.nodes) }];
  });
  const unusable = testRuns
    .filter(({ status }) => status !== 'passed')
    .map(({ name, status, validationResults }) => ({ name, reason: validationResults.errors[0]?.message ?? status }));
  return { witnesses, unusable };
}

/** A judge would be paid for every mutant, and its own moods would seem to notice some. */
function withoutMetrics<Part extends Pick<TestCase, 'targetMetrics' | 'expectedFinalState'>>(part: Part): Part {
  return part.targetMetrics?.length ? { ...part, targetMetrics: undefined, expectedFinalState: undefined } : part;
}

async function judge(
  mutant: Mutant,
  witnesses: readonly Witness[],
  lab: Laboratory,
): Promise<MutantResult | undefined> {
  const { kind, nodeId, description, location } = mutant;
  const info = { kind, nodeId, description, location };
  const bundle = mutant.bundle();
  if (!bundle) return undefined;
  const cases = witnesses.filter(({ covers }) => covers.has(nodeId)).map(({ testCase }) => testCase);
  if (cases.length === 0) return { ...info, status: 'uncovered' };

  const noticed = new AbortController();
  let killedBy: string | undefined;
  const onTestRun = ({ name, status }: TestRun): void => {
    if (status === 'passed' || noticed.signal.aborted) return;
    killedBy = name;
    noticed.abort(new Error('another case has noticed the change'));
  };
  await lab.test(bundle, cases, { signal: AbortSignal.any([lab.signal, noticed.signal]), onTestRun });
  return killedBy === undefined ? { ...info, status: 'survived' } : { ...info, status: 'killed', killedBy };
}
