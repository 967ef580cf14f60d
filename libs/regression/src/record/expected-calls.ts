import type { Mock, Secrets } from '@greenroom/engine';
import { withQueryMaskedLike, type TestCase } from '@greenroom/scoring';
import { deepEqual, type JsonObject } from '@greenroom/workflow';
import type { StandIns } from '../reenact/cast.js';
import { byCallee, byNode, type Visit } from '../visits/visits.js';
import { agreementOn, type Rehearsals } from './agreement.js';

/** The mocks and answers that the rehearsals used, each mock with the request that it got and how often. */
export function expectedCalls(
  { mocks, answers }: StandIns,
  rehearsals: Rehearsals,
  secrets: Secrets,
): Pick<TestCase, 'mocks' | 'answers'> {
  const nodes = rehearsals.map(byNode);
  const callees = rehearsals.map(byCallee);
  const used = Object.entries(mocks).flatMap(([name, replies]) => {
    const requests = callees.map((visits) => requestsOf(visits.get(name) ?? []));
    const [first = []] = requests;
    if (requests.some(({ length }) => length !== first.length)) return [[name, replies] as const];

    const calls = first.map((request, at): Mock => {
      const masked = secrets.mask(request) as JsonObject;
      const agreed = agreementOn(
        requests.map((list) => withQueryMaskedLike(masked, list[at] ?? {})),
        secrets,
      );
      const { value: input, ...loosened } = agreed ?? {};
      return { ...((replies[at] ?? replies.at(-1)) as Mock), ...(input && { input, exactInput: true }), ...loosened };
    });
    return calls.length > 0 ? [[name, counted(calls)] as const] : [];
  });

  // A mock hides all that is inside its sub-workflow, and a case that names any of that is refused.
  const said = Object.entries(answers)
    .filter(([name]) => nodes.some((visits) => visits.has(name)))
    .map(([name, list]) => [name, list.length > 1 || Array.isArray(list[0]) ? list : (list[0] ?? null)] as const);
  return {
    ...(used.length > 0 && { mocks: Object.fromEntries(used) }),
    ...(said.length > 0 && { answers: Object.fromEntries(said) }),
  };
}

function requestsOf(visits: readonly Visit[]): JsonObject[] {
  const requests: JsonObject[] = [];
  for (const { position, request } of visits.flatMap(({ mockCalls }) => mockCalls)) requests[position] = request;
  return requests;
}

/** The last mock repeats, so its count shows both a call too many and one too few. */
function counted(calls: readonly Mock[]): Mock | Mock[] {
  const last = calls.at(-1) as Mock;
  const earlier = calls.slice(0, calls.findLastIndex((mock) => !deepEqual(mock, last)) + 1);
  const repeating = { ...last, calls: calls.length - earlier.length };
  return earlier.length > 0 ? [...earlier, repeating] : repeating;
}
