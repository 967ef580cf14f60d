import type { Secrets } from '@greenroom/engine';
import { deepEqual } from '@greenroom/workflow';
import type { Visit } from '../visits/visits.js';

export function takesCourse({ status, port, attempts }: Visit, again: Visit | undefined): boolean {
  return status === again?.status && port === again.port && attempts === again.attempts;
}

/** A `function` is the only node that can give something else for the same input. */
export function drifted({ step, status, output, error }: Visit, again: Visit | undefined, secrets?: Secrets): boolean {
  if (step?.node.type !== 'function' || !again || status === 'cancelled' || again.status === 'cancelled') return false;
  const outcome = [again.output, again.error ?? null];
  return !deepEqual([output, error ?? null], secrets?.mask(outcome) ?? outcome);
}

function readsChance({ step }: Visit): boolean {
  return /\b(Date|random)\b/.test(step?.node.config?.code as string);
}

/** The nearest function before the first change of course that reads the clock or chance; or else the first that drifted. */
export function culpritOf(
  visits: readonly Visit[],
  drifts: readonly Visit[],
  [stray]: readonly Visit[],
): Visit | undefined {
  const before = new Set(visits.slice(0, stray && visits.indexOf(stray) + 1));
  const suspects = drifts.filter((visit) => before.has(visit));
  return suspects.findLast(readsChance) ?? suspects[0];
}

/** The first node to end otherwise, if a mock decides how it ends. One that branches chooses its port even so. */
export function mockable(strays: readonly Visit[], again: ReadonlyMap<string, Visit>): Visit | undefined {
  const stray = strays.find(({ task }) => again.has(task));
  const branches = stray?.status === 'completed' && stray.port !== undefined;
  return !branches && ['step', 'sub-workflow'].includes(stray?.step?.role ?? '') ? stray : undefined;
}

export function driftNotes(drifts: readonly Visit[]): string[] {
  const sources = drifts.some(readsChance) ? drifts.filter(readsChance) : drifts.slice(0, 1);
  return [...new Set(sources.map(({ nodeId }) => nodeId))].map(
    (name) =>
      `${name} gives other values than in the run, so they are expected as they come out with this now and seed.`,
  );
}
