import type { Execution, NodeCatalog, Program, Span } from '@greenroom/engine';
import { scoreRun } from '../conversation/score-run.js';
import { NOTHING_SAID } from '../conversation/turn-case.js';
import type { Measure } from '../metrics/judge-metrics.js';
import { prepareCase, type PreparedCase } from '../preparation/prepare-case.js';
import type { TestCase } from '../records/test-case.js';
import type { Verdict } from '../records/test-run.js';
import { unjudged, unscorable } from '../verdict/score-case.js';
import { caseForTry, needsAnotherTry, overallVerdict, shownTry, withTry, type EndedTry } from './tries.js';

export interface Judgement {
  readonly verdict: Verdict;
  /** Of the try that is shown. Null if the case was not run. */
  readonly execution: Execution | null;
}

export interface Venue {
  readonly program: Program;
  readonly catalog: NodeCatalog;
  /** No further try or turn starts once it has aborted. */
  readonly signal?: AbortSignal;
  /** Without it, a case that has metrics is an error. */
  readonly measure?: Measure;
  run(prepared: PreparedCase): Promise<{ execution: Execution; spans: readonly Span[] }>;
}

/** Takes a case from `splitRows` through all its tries, in this process. */
export async function judgeCase(testCase: TestCase, venue: Venue): Promise<Judgement> {
  const kept = new Map<number, Judgement>();
  let tries: EndedTry[] = [];
  try {
    for (;;) {
      const index = tries.length;
      const latest = await judgeTry(caseForTry(testCase, index), venue);
      if (!latest.execution) return latest;
      // Runs can be large, and only the first to end each way can be the one that is shown.
      if (!tries.some(({ status }) => status === latest.verdict.status)) kept.set(index, latest);
      tries = withTry(testCase, tries, latest.verdict, latest.execution.id);
      if (needsAnotherTry(testCase, tries) && !venue.signal?.aborted) continue;

      const { verdict, execution } = kept.get(shownTry(testCase, tries)) ?? latest;
      return { verdict: overallVerdict(testCase, tries, verdict), execution };
    }
  } catch (error) {
    return { verdict: unscorable(error), execution: null };
  }
}

async function judgeTry(testCase: TestCase, venue: Venue): Promise<Judgement> {
  const { program, catalog, measure, signal } = venue;
  for (let soFar = NOTHING_SAID; ;) {
    const prepared = await prepareCase(testCase, program, catalog, soFar);
    if ('faults' in prepared) return { verdict: unjudged(prepared.faults), execution: null };
    const run = await venue.run(prepared);
    const outcome = await scoreRun(testCase, soFar, run, {
      program,
      measure,
      isStopped: () => signal?.aborted ?? false,
    });
    if ('verdict' in outcome) return { verdict: outcome.verdict, execution: run.execution };
    soFar = outcome.soFar;
  }
}
