import { useMemo } from 'react';
import type { Workflow, WorkflowEdge } from '../api/types';
import { cardsOf, type Card } from './cards';
import { useOutlines, type Catalog, type Outlines } from './declarations';
import { positionsOf, type Positions } from './layout';

/** A workflow, ready to be drawn. */
export interface Diagram {
  readonly cards: readonly Card[];
  readonly edges: readonly WorkflowEdge[];
  readonly positions: Positions;
  readonly outlines: Outlines;
  readonly isReady: boolean;
}

const NO_EDGES: WorkflowEdge[] = [];

export function useDiagram(workflow: Workflow, catalog: Catalog): Diagram {
  const { outlines, isReady } = useOutlines(workflow.nodes, catalog);
  const { edges = NO_EDGES } = workflow;
  const cards = useMemo(() => cardsOf(workflow, catalog, outlines), [workflow, catalog, outlines]);
  const shape = JSON.stringify(
    cards.map(({ node, height }) => [node.id, node.position, height]),
    (_, part: unknown) => (typeof part === 'bigint' ? null : part),
  );
  // Laying out is the slow part, and typing into a config must not repeat it.
  const positions = useMemo(
    () => (isReady ? positionsOf(cards, edges) : new Map<string, never>()),
    // eslint-disable-next-line react-hooks/exhaustive-deps
    [shape, edges, isReady],
  );
  return useMemo(() => ({ cards, edges, positions, outlines, isReady }), [cards, edges, positions, outlines, isReady]);
}
