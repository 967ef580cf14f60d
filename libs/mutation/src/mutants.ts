import { isError, validate, workflowSchema } from '@greenroom/workflow';
import type { Bundle, Catalog, Json, JsonObject, Workflow, WorkflowNode } from '@greenroom/workflow';
import { replaced, type Change } from './change.js';
import { codeChanges } from './code.js';
import { conditionChanges, NEVER } from './conditions.js';
import { constantChanges } from './constants.js';
import type { MutantInfo } from './report.js';

export interface Mutant extends MutantInfo {
  /** Made on demand, as there may be thousands. Absent if the change would make the workflow invalid. */
  bundle(): Bundle | undefined;
}

/** Every mutant of a valid bundle's first workflow, in the document's order. A sub-workflow has tests of its own. */
export function mutantsOf([root, ...others]: Bundle, catalog: Catalog): Mutant[] {
  const workflow = workflowSchema.parse(root.document);
  const mutant = (info: MutantInfo, mutate: () => Json | undefined): Mutant => ({
    ...info,
    bundle() {
      const bundle: Bundle = [{ ...root, document: mutate() ?? null }, ...others];
      return validate(bundle, catalog).problems.some(isError) ? undefined : bundle;
    },
  });

  const inNodes = workflow.nodes.flatMap((node, at) =>
    changesTo(node, catalog).map(({ kind, description, location: within, value }) => {
      const location = ['nodes', at, ...within];
      return mutant({ kind, nodeId: node.id, description, location }, () => replaced(root.document, location, value));
    }),
  );
  // An iteration is gathered whether or not an edge reaches its loop-end, so dropping one would change nothing.
  const loopEnds = new Set(
    workflow.nodes.filter(({ type }) => catalog.get(type)?.role === 'loop-end').map(({ id }) => id),
  );
  const inEdges = workflow.edges.flatMap(({ from, port, to, connector }, at) => {
    const description = `drop the edge ${[from, port].filter(Boolean).join('.')} → ${to}`;
    // An attachment cannot go through a condition.
    return loopEnds.has(to) || connector !== undefined
      ? []
      : mutant({ kind: 'drop-edge', nodeId: from, description, location: ['edges', at] }, () =>
          withEdgeDropped(workflow, at),
        );
  });
  return [...inNodes, ...inEdges];
}

/** Locations are within the node. */
function changesTo({ type: name, config = {}, retry }: WorkflowNode, catalog: Catalog): Change[] {
  const type = catalog.get(name);
  if (!type || type.role === 'trigger' || type.role === 'test') return [];
  const inConfig = [
    ...conditionChanges(type, config),
    ...constantChanges(type, config),
    ...(name === 'function' && typeof config.code === 'string' ? codeChanges(config.code) : []),
  ];
  const noRetry: Change = {
    kind: 'remove-retry',
    description: 'remove the retry',
    location: ['retry'],
    value: undefined,
  };
  return [
    ...inConfig.map((change) => ({ ...change, location: ['config', ...change.location] })),
    ...(retry && retry.attempts > 1 ? [noRetry] : []),
  ];
}

/**
 * The edge goes through a condition that never holds. Removing it would leave nodes unconnected, and a case that
 * merely names one would then seem to have noticed.
 */
function withEdgeDropped(workflow: Workflow, position: number): JsonObject {
  let gate = 'dropped';
  while (workflow.nodes.some(({ id }) => id === gate)) gate += '_';
  const edges = workflow.edges.flatMap((edge, at) =>
    at === position
      ? [
          { ...edge, to: gate },
          { from: gate, port: 'true', to: edge.to },
        ]
      : [edge],
  );
  const nodes = [...workflow.nodes, { id: gate, type: 'conditional', config: { when: NEVER } }];
  return { ...workflow, nodes, edges };
}
