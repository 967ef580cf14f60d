import type { Spread } from '../machine/entry.js';
import { reachableFrom, stepsIn, type Step } from '../machine/program.js';
import { definitionOf, type NodeCatalog } from './node-definition.js';

/** Several shares for each worker even out slow items, and a small one is soon redone. */
const SHARES_PER_WORKER = 4;
const LARGEST_SHARE = 1_000;

/** What a distributed loop asks for. */
export interface Distribution {
  readonly workers: number;
  readonly chunkSize?: number;
}

/** Parts a loop's `concurrency` among its workers, so that it stays the limit for the loop as a whole. */
export function spreadFor(
  items: number,
  concurrency: number,
  wanted: Distribution,
): { concurrency: number; spread: Spread } {
  const workers = Math.min(wanted.workers, concurrency);
  const each = Math.floor(concurrency / workers);
  const rounds = Math.ceil(items / workers / SHARES_PER_WORKER / each);
  const size = wanted.chunkSize ?? Math.min(LARGEST_SHARE, Math.max(1, rounds) * each);
  return { concurrency: each, spread: { workers, size } };
}

/** The first node in a loop that needs the run's own worker: to ask a person, to give the run's output, or for state. */
export function stayerIn({ body }: Step, catalog: NodeCatalog): Step | undefined {
  if (!body) return undefined;
  const own = new Set(stepsIn(body));
  return reachableFrom(body).find((step) => {
    const type = definitionOf({ step }, catalog);
    return ['answered' in type, type.keeps, step.node.tool?.approval, step.role === 'exit' && own.has(step)].some(
      Boolean,
    );
  });
}
