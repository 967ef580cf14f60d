import type { Edge } from '../document/workflow.js';
import { Graph } from './graph.js';

/** A workflow's edges, parted into those that a run follows and those that attach a node to another's connector. */
export function partEdges<Each extends Edge>(edges: readonly Each[]): { flow: Each[]; attachments: Each[] } {
  return {
    flow: edges.filter(({ connector }) => connector === undefined),
    attachments: edges.filter(({ connector }) => connector !== undefined),
  };
}

/** The given nodes, and all that are attached to them, however indirectly. */
export function withAttached(ids: Iterable<string>, edges: readonly Edge[]): Set<string> {
  const reversed = partEdges(edges).attachments.map(({ from, to }) => ({ from: to, to: from }));
  return new Graph([...new Set(reversed.map(({ from }) => from))], reversed).reachableFrom([...ids]);
}
