import type { NodeType, Workflow, WorkflowEdge, WorkflowNode } from '../api/types';
import type { Catalog } from '../canvas/declarations';
import { keyOf, positionOf, type Point } from '../canvas/document';
import { rightOf, type Positions } from '../canvas/layout';
import { following, type Renames } from './renaming';

/** Nodes with the edges between them, as they are copied. */
export type Fragment = Pick<Workflow, 'nodes' | 'edges'>;

export function placed(workflow: Workflow, positions: Positions): Workflow {
  const nodes = workflow.nodes.map((node) => {
    const at = positions.get(node.id);
    return at ? { ...node, position: { x: Math.round(at.x), y: Math.round(at.y) } } : node;
  });
  return { ...workflow, nodes };
}

export function replaced(workflow: Workflow, node: WorkflowNode): Workflow {
  return { ...workflow, nodes: workflow.nodes.map((other) => (other.id === node.id ? node : other)) };
}

export function connected(workflow: Workflow, edge: WorkflowEdge): Workflow {
  const { edges = [] } = workflow;
  return edges.some((other) => keyOf(other) === keyOf(edge)) ? workflow : { ...workflow, edges: [...edges, edge] };
}

/** A node's edges go with it. */
export function removed(workflow: Workflow, nodeIds: readonly string[], edgeKeys: readonly string[] = []): Workflow {
  const [ids, keys] = [new Set(nodeIds), new Set(edgeKeys)];
  return {
    ...workflow,
    nodes: workflow.nodes.filter(({ id }) => !ids.has(id)),
    edges: (workflow.edges ?? []).filter((edge) => !ids.has(edge.from) && !ids.has(edge.to) && !keys.has(keyOf(edge))),
  };
}

export function renamed<Part extends Fragment>(part: Part, renames: Renames, catalog: Catalog): Part {
  const renaming = (id: string): string => renames.get(id) ?? id;
  return {
    ...part,
    nodes: part.nodes.map((node) => following(node, renames, catalog.get(node.type)?.verbatim ?? [])),
    edges: (part.edges ?? []).map((edge) => ({ ...edge, from: renaming(edge.from), to: renaming(edge.to) })),
  };
}

export function copied({ nodes, edges = [] }: Workflow, nodeIds: readonly string[]): Fragment {
  const ids = new Set(nodeIds);
  return {
    nodes: nodes.filter(({ id }) => ids.has(id)),
    edges: edges.filter(({ from, to }) => ids.has(from) && ids.has(to)),
  };
}

/** Adds a fragment with its top left corner at a point. Its nodes get ids that are free, and go on referring to each other. */
export function pasted(
  workflow: Workflow,
  fragment: Fragment,
  at: Point,
  catalog: Catalog,
): { workflow: Workflow; ids: string[] } {
  const existing = new Set(workflow.nodes.map(({ id }) => id));
  const taken = new Set([...existing, ...fragment.nodes.map(({ id }) => id)]);
  const renames = new Map<string, string>();
  for (const { id } of fragment.nodes.filter((node) => existing.has(node.id))) {
    const stem = id.replace(/\d+$/, '');
    let number = 2;
    while (taken.has(`${stem}${number}`)) number += 1;
    taken.add(`${stem}${number}`);
    renames.set(id, `${stem}${number}`);
  }

  const { nodes, edges = [] } = renamed(fragment, renames, catalog);
  const points = nodes.map((node, row) => positionOf(node) ?? { x: 0, y: 100 * row });
  const [left, top] = [Math.min(...points.map(({ x }) => x)), Math.min(...points.map(({ y }) => y))];
  const moved = nodes.map((node, row) => ({
    ...node,
    position: { x: Math.round(at.x + (points[row]?.x ?? 0) - left), y: Math.round(at.y + (points[row]?.y ?? 0) - top) },
  }));
  return {
    workflow: { ...workflow, nodes: [...workflow.nodes, ...moved], edges: [...(workflow.edges ?? []), ...edges] },
    ids: moved.map(({ id }) => id),
  };
}

/** A new node of a type. The start of a loop comes with its end. */
export function fragmentOf({ type, role }: NodeType): Fragment {
  const id = type.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
  const position = { x: 0, y: 0 };
  const end = { id: 'loopEnd', type: 'loop-end', config: { start: id }, position: rightOf(rightOf(position)) };
  return { nodes: [{ id, type, position }, ...(role === 'loop-start' ? [end] : [])] };
}
