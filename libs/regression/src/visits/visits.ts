import type { NodeCatalog, NodeReport, Span, Step, WrittenFile } from '@greenroom/engine';
import { findStep } from '@greenroom/scoring';
import { own, type Json, type JsonObject } from '@greenroom/workflow';
import type { EndedRun } from './run.js';
import { renumbered } from './tasks.js';

/** What came of one node in one iteration. */
export interface Visit {
  /** Such as `each[3]/send`. */
  readonly task: string;
  /** As a test case names it: `send`, or `child/send`. */
  readonly nodeId: string;
  readonly status: NodeReport['status'];
  readonly attempts: number;
  readonly port?: string;
  readonly output: Json;
  readonly error?: string;
  /** Its config as it was rendered, if that is seen outside the run. */
  readonly request?: JsonObject;
  readonly files?: readonly WrittenFile[];
  readonly step?: Step;
  readonly span?: Span;
}

/** The nodes that ran, in the order in which they ended. A resumed run reads as if it had never stopped. */
export function visitsOf(run: EndedRun, catalog: NodeCatalog): Visit[] {
  if (run.spans.length === 0) return reportedVisits(run);
  const latest = new Map<string, Span>();
  const abandoned = new Map<string, number>();
  for (const span of run.spans) {
    const { task } = span.metadata;
    if (span.span_type !== 'NODE' || task === undefined) continue;
    if (latest.has(task)) abandoned.set(task, triesBefore(span, stepOf(span, run)));
    latest.set(task, span);
  }
  // An entry can end several nodes. The cause comes first: a failure, or the last node of an iteration.
  const lateness = (span: Span): number => (span.status === 'cancelled' ? Infinity : (span.metadata.completion ?? 0));
  const depth = (task: string): number => task.split('/').length;
  return [...latest]
    .sort(([a, x], [b, y]) => x.revision - y.revision || depth(b) - depth(a) || lateness(x) - lateness(y) || 0)
    .flatMap(([key, span]) => {
      const task = renumbered(key, abandoned);
      const attempts = (span.metadata.attempts ?? 1) - (abandoned.get(key) ?? 0);
      return task === undefined ? [] : { task, attempts, ...visitOf(span, run, catalog) };
    });
}

export function byTask(visits: readonly Visit[]): Map<string, Visit> {
  return new Map(visits.map((visit) => [visit.task, visit]));
}

export function groupedBy(visits: readonly Visit[], keyOf: (visit: Visit) => string): Map<string, Visit[]> {
  const groups = new Map<string, Visit[]>();
  for (const visit of visits) {
    const group = groups.get(keyOf(visit));
    if (group) group.push(visit);
    else groups.set(keyOf(visit), [visit]);
  }
  return groups;
}

export function byNode(visits: readonly Visit[]): Map<string, Visit[]> {
  return groupedBy(visits, ({ nodeId }) => nodeId);
}

function stepOf({ node_id: name }: Span, { program }: EndedRun): Step | undefined {
  const found = program && findStep(program, name ?? '');
  return found && 'fault' in found ? undefined : found;
}

/** For a span that a resume opened: the tries of earlier ones. It may make one more than a run that never stopped can. */
function triesBefore({ metadata: { attempts = 1, failedAttempts = [], waitingFor } }: Span, step?: Step): number {
  const tries = failedAttempts.length + (waitingFor === 'retry' ? 0 : 1);
  return attempts - Math.min(tries, step ? (step.node.retry?.attempts ?? 1) : tries);
}

function visitOf(span: Span, run: EndedRun, catalog: NodeCatalog): Omit<Visit, 'task' | 'attempts'> {
  const nodeId = span.node_id ?? '';
  const step = stepOf(span, run);
  const { status, outputs: output, error, metadata } = span;
  const request = metadata.request ?? requestOf(span, step, catalog);
  return {
    nodeId,
    status,
    port: metadata.port,
    output,
    error: error ?? undefined,
    request,
    files: metadata.files,
    step,
    span,
  };
}

function requestOf({ metadata }: Span, step: Step | undefined, catalog: NodeCatalog): JsonObject | undefined {
  const definition = catalog.get(metadata.type ?? '');
  const isSeen =
    definition?.effect !== undefined ||
    definition?.answered !== undefined ||
    metadata.response ||
    metadata.type === 'wait';
  if (!definition || !isSeen || metadata.pinned) return undefined;
  const config = { ...step?.node.config, ...metadata.rendered };
  return definition.withoutCredentials?.(config) ?? config;
}

function reportedVisits({ execution: { nodes, context } }: EndedRun): Visit[] {
  return Object.entries(nodes)
    .filter(([, { status }]) => status !== 'skipped')
    .map(([id, report]) => ({ task: id, nodeId: id, ...report, output: own(context, id) ?? null }));
}
