import {
  ERROR_PORT,
  Graph,
  innermostLoops,
  loopBetween,
  own,
  workflowSchema,
  type Bundle,
  type BundledWorkflow,
  type Catalog,
  type Json,
  type Loop,
  type NodeRole,
  type Workflow,
  type WorkflowNode,
} from '@greenroom/workflow';

/** A valid workflow, laid out for running. It is never changed, so runs share it. */
export interface Program {
  readonly workflow: Workflow;
  readonly graph: Graph;
  readonly root: Region;
}

/**
 * The nodes of a workflow, or of one loop's body, each after those that lead to it.
 * A loop stands in its region as a `loop-start` linked straight to its `loop-end`.
 * A body begins with a copy of its `loop-start`, which gives the item.
 */
export interface Region {
  readonly steps: readonly Step[];
  readonly slots: ReadonlyMap<string, number>;
}

export interface Step {
  readonly id: string;
  readonly node: WorkflowNode;
  readonly role: NodeRole;
  /** Its place in the workflow's order. */
  readonly rank: number;
  readonly incoming: Link[];
  readonly outgoing: Link[];
  /** Not to be read off `outgoing`, which in a body lacks the edges to its `loop-end`. */
  readonly hasErrorEdge: boolean;
  readonly body?: Region;
  /** Lazy, because a workflow may call itself. */
  readonly child?: () => Program;
}

/** An edge between two slots of a region. */
export interface Link {
  readonly from: number;
  readonly port: string | undefined;
  readonly to: number;
}

/** Takes a bundle that `validate` found no error in. */
export function compile(bundle: Bundle, catalog: Catalog): Program {
  const programs = new Map<Json, Program>();

  function programOf(document: Json, home: BundledWorkflow): Program {
    const program =
      programs.get(document) ?? layOut(workflowSchema.parse(document), catalog, (node) => childOf(node, home));
    programs.set(document, program);
    return program;
  }

  function childOf({ id, config }: WorkflowNode, home: BundledWorkflow): Program {
    const child = config?.workflow ?? null;
    if (typeof child !== 'string') return programOf(child, home);
    const link = own(home.children, child);
    const named = typeof link === 'number' ? bundle[link] : undefined;
    if (!named) throw new Error(`${id}: the bundle lacks the workflow "${child}"`);
    return programOf(named.document, named);
  }

  return programOf(bundle[0].document, bundle[0]);
}

/** Every step of a region and of the loops in it, in order, each once. */
export function stepsIn(region: Region, isBody = false): Step[] {
  return region.steps.slice(isBody ? 1 : 0).flatMap((step) => [step, ...(step.body ? stepsIn(step.body, true) : [])]);
}

function layOut(written: Workflow, catalog: Catalog, childOf: (node: WorkflowNode) => Program): Program {
  const workflow = { ...written, nodes: written.nodes.filter((node) => roleOf(node, catalog) !== 'test') };
  const graph = new Graph(
    workflow.nodes.map(({ id }) => id),
    workflow.edges,
  );
  const ranks = new Map(graph.order.map((id, rank) => [id, rank]));
  const members = workflow.nodes
    .map((node) => ({ id: node.id, node, role: roleOf(node, catalog), rank: ranks.get(node.id) ?? 0 }))
    .sort((a, b) => a.rank - b.rank);
  const loops = members
    .filter(({ role }) => role === 'loop-end')
    .map(({ id, node }) => loopBetween(graph, node.config?.start as string, id));
  const loopFrom = new Map(loops.map((loop) => [loop.start, loop]));
  const innermost = innermostLoops(loops);

  function regionOf(within: Loop | undefined): Region {
    const steps = members
      .filter(({ id }) => id === within?.start || innermost.get(id) === within)
      .map((member): Step => {
        const loop = member.id === within?.start ? undefined : loopFrom.get(member.id);
        const child = member.role === 'sub-workflow' ? (): Program => childOf(member.node) : undefined;
        const hasErrorEdge = graph.edgesFrom(member.id).some(({ port }) => port === ERROR_PORT);
        return { ...member, incoming: [], outgoing: [], hasErrorEdge, body: loop && regionOf(loop), child };
      });
    const slots = new Map(steps.map(({ id }, slot) => [id, slot]));

    steps.forEach((step, from) => {
      const end = step.body && loopFrom.get(step.id)?.end;
      const edges = graph.edgesFrom(step.id).filter(({ port }) => !end || port === ERROR_PORT);
      const distinct = new Map(edges.map((edge) => [`${edge.to} ${edge.port ?? ''}`, edge]));
      for (const { to: target, port } of [...distinct.values(), ...(end ? [{ to: end, port: undefined }] : [])]) {
        const to = slots.get(target);
        if (to === undefined) continue;
        const link = { from, port, to };
        step.outgoing.push(link);
        steps[to]?.incoming.push(link);
      }
    });
    return { steps, slots };
  }

  return { workflow, graph, root: regionOf(undefined) };
}

function roleOf({ id, type }: WorkflowNode, catalog: Catalog): NodeRole {
  const role = catalog.get(type)?.role;
  if (!role) throw new Error(`${id}: "${type}" is not a node type`);
  return role;
}
