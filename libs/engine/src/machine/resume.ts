import { handlesFailure, startOf } from './edges.js';
import { advance } from './loops.js';
import type { Frame, LoopState, Task, Transition } from './state.js';
import { beginAttempt, propagate, suspend } from './tasks.js';
import { deliveredNone } from './troubles.js';

/** Takes a halted frame up again. What finished stays; what failed unhandled or was cancelled runs again. */
export function reopen(transition: Transition, frame: Frame): void {
  frame.halted = false;
  frame.failure = undefined;
  for (const task of frame.tasks) {
    if (task.status === 'cancelled' || (task.status === 'failed' && !handlesFailure(task))) revive(transition, task);
  }
  if (frame.held && frame.trigger) propagate(transition, frame.trigger);
  frame.held = false;
}

/** Gives a resumed loop's free places to the iterations that it has to take up again. */
export function redoIterations(transition: Transition, loop: LoopState): void {
  while (loop.active.size < loop.concurrency) {
    const frame = loop.redo.pop();
    if (!frame) return;
    frame.share = undefined;
    loop.active.add(frame);
    if (loop.worker !== undefined) transition.commands.push({ type: 'enter', frame });
    reopen(transition, frame);
  }
}

function revive(transition: Transition, task: Task): void {
  task.forgiven = task.attempts;
  task.wait = task.deadline = task.error = undefined;
  const start = task.step.role === 'loop-end' ? startOf(task) : undefined;

  if (start?.status === 'completed' && start.loop && deliveredNone(start.loop)) {
    task.status = 'pending';
    task.undecided = 1;
    task.frame.unsettled += 1;
    reopenLoop(transition, start, start.loop);
  } else if (task.loop) {
    reopenLoop(transition, task, task.loop);
  } else if (task.child?.halted) {
    suspend(transition, task, 'enclosing');
    reopen(transition, task.child);
  } else if (task.child && task.status === 'cancelled') {
    suspend(transition, task, 'enclosing');
    transition.closed.push(task.child);
  } else {
    beginAttempt(transition, task);
  }
}

function reopenLoop(transition: Transition, task: Task, loop: LoopState): void {
  // In a `while` loop, later iterations were built on the earlier ones, so only the last can be taken up again.
  const failed = [...loop.failed].filter(([, frame]) => loop.items !== undefined || frame === loop.last);
  for (const [index] of failed) loop.failed.delete(index);
  const indexOf = (frame: Frame): number => frame.iteration?.index ?? 0;
  loop.redo = [...loop.redo, ...loop.active, ...failed.map(([, frame]) => frame)].sort(
    (a, b) => indexOf(b) - indexOf(a),
  );
  loop.active.clear();
  loop.stoppedRun = false;
  suspend(transition, task, 'enclosing');
  redoIterations(transition, loop);
  advance(transition, task, loop);
}
