import type { Json } from '@greenroom/workflow';
import type { Spread } from './entry.js';
import type { Frame, LoopState, Share, Task, Transition } from './state.js';

// A distributed loop deals its items out in shares. Another worker runs each share with this same machine, and sends
// back its entries. Applying them here gives the state and the trace that running the items here would have given.

export function spreadOver(items: readonly Json[], spread: Spread): LoopState['spread'] {
  return { ...spread, undealt: items.length > 0 ? [[0, items.length]] : [], shares: new Set(), dealt: 0 };
}

/** Hands out shares while there are items left, but never more at once than there are workers. */
export function deal({ run, commands }: Transition, task: Task, { spread, prefix }: LoopState): void {
  while (spread && spread.shares.size < spread.workers) {
    const [next, last] = spread.undealt.pop() ?? [];
    if (next === undefined || last === undefined) return;
    const end = Math.min(last, next + spread.size);
    if (end < last) spread.undealt.push([end, last]);
    const share: Share = { key: `${prefix} ${spread.dealt++}`, task, next, end, active: 0, isElsewhere: true };
    spread.shares.add(share);
    run.shares.set(share.key, share);
    commands.push({ type: 'deal', share });
  }
}

export function retire({ run }: Transition, { spread }: LoopState, share: Share): void {
  spread?.shares.delete(share);
  run.shares.delete(share.key);
}

/** The items that a share had not begun are dealt again if the run is resumed. */
export function recallShares(transition: Transition, loop: LoopState): void {
  const { spread } = loop;
  for (const share of [...(spread?.shares ?? [])].reverse()) {
    if (share.next < share.end) spread?.undealt.push([share.next, share.end]);
    retire(transition, loop, share);
    if (share.isElsewhere) transition.commands.push({ type: 'recall', share });
  }
}

/** Whether another worker runs it, so that this one only follows. */
export function isElsewhere(task: Task): boolean {
  for (let frame: Frame | undefined = task.frame; frame; frame = frame.owner?.frame)
    if (frame.share?.isElsewhere) return true;
  return false;
}
