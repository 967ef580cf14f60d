import type { Secrets } from '@greenroom/engine';
import { toolCallsIn, type TestCase } from '@greenroom/scoring';
import { deepEqual, type JsonObject } from '@greenroom/workflow';
import type { EndedRun } from '../visits/run.js';

/** The tools that models called, if every rehearsal has the same calls in the same order. */
export function expectedToolCalls(
  rehearsals: readonly EndedRun[],
  secrets: Secrets,
): Pick<TestCase, 'expectedToolCalls'> {
  const lists = rehearsals.map(({ spans }) =>
    toolCallsIn(spans).map(({ tool, arguments: given }) => ({ tool, arguments: given as JsonObject })),
  );
  const [first = []] = lists;
  const isSteady = lists.every((list) => deepEqual(secrets.mask(first), list));
  return first.length > 0 && isSteady ? { expectedToolCalls: first } : {};
}
