import { stepsIn, type Program } from '@greenroom/engine';
import type { TestCase } from '@greenroom/scoring';
import { deepEqual } from '@greenroom/workflow';
import { racersIn } from '../reenact/races.js';
import { byNode, type Visit } from '../visits/visits.js';
import type { Rehearsals } from './agreement.js';

/** Which nodes ran. Branches side by side end in any order, so the path is one chain, and the other nodes are counted. */
export function expectedCourse(
  rehearsals: Rehearsals,
  program: Program,
): Pick<TestCase, 'expectedNodePath' | 'expectedSkipped' | 'expectedTrace'> {
  const [visits = []] = rehearsals;
  const nodes = rehearsals.map(byNode);
  const racers = new Set(rehearsals.flatMap((rehearsal) => [...racersIn(rehearsal, program)]));
  const outcomes = (group: readonly Visit[] = []): string[] =>
    group.map(({ task, status, attempts }) => `${task} ${status} ${attempts}`).sort();
  const steady = [...byNode(visits)].filter(
    ([name, group]) =>
      !group.some(({ task }) => racers.has(task)) &&
      nodes.every((others) => deepEqual(outcomes(group), outcomes(others.get(name)))),
  );

  const outermost = steady.flatMap(([, group]) =>
    group.filter(({ task, status }) => !task.includes('/') && status === 'completed'),
  );
  const path = longestChain(outermost, program);
  const skipped = stepsIn(program.root)
    .filter(({ id }) => nodes.every((others) => !others.has(id)))
    .filter(({ id }) => ![...racers].some((task) => program.graph.isUpstream(task, id)))
    .map(({ id }) => id);
  const counts = steady
    .filter(
      ([name, [visit]]) => !path.includes(name) && !visit?.span?.metadata.mocked && visit?.step?.role !== 'trigger',
    )
    .map(([node, group]) => ({ node, calls: group.reduce((sum, { attempts }) => sum + attempts, 0) }));
  // A wait `until` a time lasts as long as the clock says, so only one of so many `seconds` has a length to keep.
  const waited = (group: readonly Visit[] = []): number =>
    group.reduce((sum, { span }) => sum + (span?.metadata.virtualMs ?? 0), 0);
  const waits = steady
    .filter(([, [visit]]) => visit?.step?.node.type === 'wait' && visit.step.node.config?.seconds !== undefined)
    .filter(([name, group]) => nodes.every((others) => waited(others.get(name)) === waited(group)))
    .map(([node, group]) => ({ node, virtualMs: waited(group) }));
  const expectedTrace = [...counts, ...waits];
  return {
    expectedNodePath: path,
    ...(skipped.length > 0 && { expectedSkipped: skipped }),
    ...(expectedTrace.length > 0 && { expectedTrace }),
  };
}

/** Takes visits in the order in which they ended. */
function longestChain(visits: readonly Visit[], { graph }: Program): string[] {
  const chains: string[][] = [];
  const longest = (among: readonly string[][]): string[] =>
    among.reduce((best, chain) => (chain.length > best.length ? chain : best), []);
  for (const { nodeId } of visits) {
    chains.push([...longest(chains.filter((chain) => graph.isUpstream(chain.at(-1) ?? '', nodeId))), nodeId]);
  }
  return longest(chains);
}
