import type { Span } from '@greenroom/engine';
import { ERROR_PORT, type Catalog, type Workflow } from '@greenroom/workflow';
import type { Coverage } from '../records/report.js';
import type { Reach } from '../records/test-run.js';
import { isNodeSpan } from '../verdict/node-spans.js';

export interface TestedWorkflow {
  readonly workflow: Workflow;
  /** Of each test run. What the workflow no longer has does not count. */
  readonly covered: readonly Reach[];
}

/** What a run covered of its own workflow, in any iteration. A sub-workflow has tests of its own. */
export function reachOf(spans: readonly Span[]): Reach {
  const nodes = new Set<string>();
  const branches = new Set<string>();
  for (const { node_id: id, status, metadata } of spans.filter(isNodeSpan)) {
    if (id === null || id.includes('/') || (status !== 'completed' && status !== 'failed')) continue;
    nodes.add(id);
    if (metadata.port !== undefined && metadata.port !== ERROR_PORT) branches.add(branchName(id, metadata.port));
  }
  return { nodes: [...nodes], branches: [...branches] };
}

/** Several workflows add up, so give each once. */
export function measureCoverage(tested: readonly TestedWorkflow[], catalog: Catalog): Coverage {
  const coverage = { nodes: { covered: 0, total: 0 }, branches: { covered: 0, total: 0 } };
  const uncovered = tested.map(({ workflow, covered }) => {
    const whole = wholeOf(workflow, catalog);
    const tally = (kind: keyof Reach): string[] => {
      const reached = new Set(covered.flatMap((reach) => reach[kind]));
      const missed = whole[kind].filter((name) => !reached.has(name));
      coverage[kind].total += whole[kind].length;
      coverage[kind].covered += whole[kind].length - missed.length;
      return missed;
    };
    return { workflow: workflow.name, nodes: tally('nodes'), branches: tally('branches') };
  });
  return { coverage, uncovered: uncovered.filter(({ nodes, branches }) => nodes.length + branches.length > 0) };
}

function wholeOf({ nodes }: Workflow, catalog: Catalog): Reach {
  return {
    nodes: nodes.filter(({ type }) => catalog.get(type)?.role !== 'test').map(({ id }) => id),
    branches: nodes.flatMap(({ id, type, config = {} }) =>
      (catalog.get(type)?.ports?.(config) ?? []).map(({ name }) => branchName(id, name)),
    ),
  };
}

function branchName(node: string, port: string): string {
  return `${node}.${port}`;
}
