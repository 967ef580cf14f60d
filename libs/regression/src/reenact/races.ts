import type { Program } from '@greenroom/engine';
import { findStep } from '@greenroom/scoring';
import { frameOf, idOf, itemOrder, workflowOf } from '../visits/tasks.js';
import { groupedBy, type Visit } from '../visits/visits.js';

/** A failure that nothing handled, and that so ended its iteration or its workflow. */
export function isFatal({ status, output, span }: Visit): boolean {
  return status === 'failed' && output === null && span?.metadata.calledBy === undefined;
}

/** The tasks that got as far as they did only by their timing: those beside a fatal failure, and those that were cancelled. */
export function racersIn(visits: readonly Visit[], program: Program): Set<string> {
  const racers = new Set(visits.filter(({ status }) => status === 'cancelled').map(({ task }) => task));
  const workflows = groupedBy(visits, ({ task }) => workflowOf(task));
  for (const frame of groupedBy(visits, ({ task }) => frameOf(task)).values()) {
    const fatal = frame.find(isFatal);
    if (!fatal) continue;
    const { graph, workflow } = homeOf(fatal, program);
    // Under `stop`, the failure of an item ends its whole workflow.
    const scope = workflow.settings?.failedItemPolicy === 'stop' ? workflowOf(fatal.task) : undefined;
    const ended = scope === undefined ? frame : (workflows.get(scope) ?? []);
    for (const { task, nodeId } of ended) {
      const leadsToIt = nodeId === fatal.nodeId || graph.isUpstream(idOf(task), idOf(fatal.task));
      if (!leadsToIt || itemOrder(task, fatal.task) > 0) racers.add(task);
    }
  }
  return racers;
}

/** The first exit to finish gives the output. */
export function hasRivalExits(visits: readonly Visit[]): boolean {
  const exits = visits.filter(({ step }) => step?.role === 'exit');
  return groupedBy(exits, ({ task }) => workflowOf(task)).size < exits.length;
}

function homeOf({ nodeId }: Visit, program: Program): Program {
  const caller = nodeId.includes('/') ? findStep(program, frameOf(nodeId).slice(0, -1)) : undefined;
  return (caller && 'child' in caller && caller.child?.()) || program;
}
