import type { Json } from '@greenroom/workflow';
import type { Usage } from '../records/usage.js';
import type { Errand } from './entry.js';
import { reopen } from './resume.js';
import { taskAt, type Frame, type Task, type Transition } from './state.js';
import { beginAttempt, createFrame, execute, fail, haltInner, suspend } from './tasks.js';

export interface ErrandResult {
  readonly output: Json | undefined;
  readonly error: string | undefined;
  readonly usage: Usage | undefined;
}

/** Runs attached nodes for a task, each in a frame of its own. One that an earlier attempt finished stays as it is. */
export function openErrands(transition: Transition, owner: Task, errands: readonly Errand[]): void {
  const frames = (owner.errands ??= new Map<string, Frame>());
  owner.errandsOut = new Set();
  suspend(transition, owner, 'enclosing');
  for (const errand of errands) {
    const earlier = frames.get(errand.key);
    if (earlier?.returned) continue;
    const frame = earlier ?? frameFor(owner, errand, frames.size);
    frames.set(errand.key, frame);
    owner.errandsOut.add(frame);
    if (earlier) reopen(transition, frame);
    else beginAttempt(transition, taskAt(frame, 0));
  }
}

/** A tool's failure is a result like any other, for the model to deal with, unless nobody should work around it. */
export function closeErrand(transition: Transition, owner: Task, frame: Frame): void {
  const task = taskAt(frame, 0);
  owner.errandsOut?.delete(frame);
  if (frame.failure && (task.fatal === true || frame.errand?.purpose !== 'call')) {
    owner.fatal = task.fatal;
    haltInner(transition, owner);
    return fail(transition, owner, `${task.step.id}: ${task.error ?? ''}`);
  }
  frame.returned = true;
  if (owner.errandsOut?.size === 0) execute(transition, owner);
}

export function resultOfErrand({ errands }: Task, key: string): ErrandResult | undefined {
  const frame = errands?.get(key);
  if (!frame?.returned) return undefined;
  const { output, error, usage } = taskAt(frame, 0);
  return { output, error, usage };
}

function frameFor(owner: Task, errand: Errand, number: number): Frame {
  const attachment = owner.step.attached.find(({ step }) => step.id === errand.node);
  if (!attachment) throw new Error(`${errand.node} is not attached to ${owner.key}`);
  const region = { steps: [attachment.step], slots: new Map([[errand.node, 0]]) };
  return createFrame({ program: owner.frame.program, region, prefix: `${owner.key}[${number}]/`, owner, errand });
}
