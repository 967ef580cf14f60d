import type { Json, JsonObject } from '@greenroom/workflow';
import type { RunKind, SkipReason } from '../records/execution.js';
import type { Question, StopReason } from './entry.js';
import type { Program, Region, Step } from './program.js';
import type { Troubles } from './troubles.js';

export interface RunState {
  readonly identity: { id: string; kind: RunKind };
  /** What names stand for where the run has no value of its own: in a partial run, or a recorded one. */
  readonly given: JsonObject;
  readonly root: Frame;
  /** The tasks that have begun and not ended, by key. Only they can be named by an event. */
  readonly live: Map<string, Task>;
  deadline?: number;
  stopped?: { readonly reason: StopReason; readonly message: string };
  ended: boolean;
}

/** One pass through a region: a run of a workflow, or one iteration of a loop. */
export interface Frame {
  readonly program: Program;
  readonly region: Region;
  /** By slot. */
  readonly tasks: Task[];
  /** The `loop-start` or `sub-workflow` task that opened it. */
  readonly owner?: Task;
  readonly iteration?: { readonly item: Json; readonly index: number };
  /** What the keys of its tasks start with. */
  readonly prefix: string;
  unsettled: number;
  /** It ended early. Its pending tasks stay as they were, so that it can be resumed. */
  halted: boolean;
  /** It was halted before its trigger's edges were followed. */
  held?: boolean;
  /** The unhandled failure that halted it. */
  failure?: Task;
  /** On a workflow's own frame: the trigger that fired, and the first exit that finished. */
  trigger?: Task;
  exit?: Task;
}

/** One node in one frame. */
export interface Task {
  /** Unique in the run: `send`, `each[3]/send`, `child/send`, or `child#2/send` in the child's second attempt. */
  readonly key: string;
  readonly step: Step;
  readonly frame: Frame;
  /** `enclosing`: its loop or child is running. */
  status: 'pending' | 'running' | 'waiting' | 'enclosing' | 'completed' | 'failed' | 'skipped' | 'cancelled';
  /** Incoming links that have neither delivered nor are known never to. */
  undecided: number;
  attempts: number;
  /** Attempts from before the run was resumed, which do not count against `retry`. */
  forgiven: number;
  output?: Json;
  port?: string;
  error?: string;
  skipReason?: SkipReason;
  wait?: Wait;
  deadline?: number;
  /** This attempt's effect may already have happened. */
  effectStarted?: boolean;
  loop?: LoopState;
  child?: Frame;
}

export type Wait =
  { readonly for: 'time' | 'retry'; readonly until: number } | { readonly for: 'answer'; readonly question: Question };

export interface LoopState {
  /** Absent in a `while` loop. */
  readonly items?: readonly Json[];
  readonly concurrency: number;
  /** What the keys in its body start with, short of the index. */
  readonly prefix: string;
  /** How many iterations have been opened. */
  opened: number;
  readonly active: Set<Frame>;
  /** The iterations that a resume will take up again, last first. */
  redo: Frame[];
  /** A delivered iteration leaves only its result and its troubles. A failed one is kept, to be resumed. */
  readonly results: Json[];
  readonly troubles: Troubles;
  readonly failed: Map<number, Frame>;
  last?: Frame;
  /** One of its items failed the run, under `failedItemPolicy: stop`. */
  stoppedRun?: boolean;
}

/** What the machine asks of whoever drives it. */
export type Command =
  /** Evaluate the node, and report what came of it. */
  | { readonly type: 'execute'; readonly task: Task }
  /** Watch for what the task waits for, and for its deadline. */
  | { readonly type: 'await'; readonly task: Task }
  /** The task has ended: drop its timers, and abort its work. */
  | { readonly type: 'release'; readonly task: Task }
  | { readonly type: 'skip'; readonly task: Task }
  | { readonly type: 'end' };

/** The work of applying one event. */
export interface Transition {
  readonly run: RunState;
  readonly commands: Command[];
  /** Frames that have ended, and whose owners have not yet been told. A queue, so that nothing recurses per item. */
  readonly closed: Frame[];
}

export function taskAt(frame: Frame, slot: number): Task {
  const task = frame.tasks[slot];
  if (!task) throw new RangeError(`no slot ${slot} in "${frame.prefix}"`);
  return task;
}

/** The frame around an iteration. A sub-workflow sees nothing of its caller, so its own frame has none. */
export function outerFrame(frame: Frame): Frame | undefined {
  return frame.iteration && frame.owner?.frame;
}

export function workflowFrame(frame: Frame): Frame {
  const outer = outerFrame(frame);
  return outer ? workflowFrame(outer) : frame;
}

/** The node as a test case names it: `send`, or `child/send`. */
export function nodeNameOf(key: string): string {
  return key.includes('/') ? key.replace(/[^/]*\]\/|#\d+/g, '') : key;
}
