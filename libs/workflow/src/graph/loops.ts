import { ERROR_PORT } from '../document/workflow.js';
import type { Graph } from './graph.js';

export interface Loop {
  readonly start: string;
  readonly end: string;
  /** The nodes between the two, those of inner loops included. */
  readonly body: ReadonlySet<string>;
}

/** The body is what the start leads to, short of the end and what follows it. It may hold dead ends, such as a `fail`. */
export function loopBetween(graph: Graph, start: string, end: string): Loop {
  const entries = graph.edgesFrom(start).filter(({ port }) => port !== ERROR_PORT);
  const body = graph.reachableFrom(
    entries.map(({ to }) => to),
    (id) => id === end || graph.isUpstream(end, id),
  );
  return { start, end, body };
}

/** For each node in a body, the innermost loop around it. */
export function innermostLoops(loops: readonly Loop[]): Map<string, Loop> {
  const innermost = new Map<string, Loop>();
  for (const loop of loops.toSorted((a, b) => b.body.size - a.body.size)) {
    for (const id of loop.body) innermost.set(id, loop);
  }
  return innermost;
}
