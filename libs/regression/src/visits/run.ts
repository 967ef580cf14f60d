import type { Execution, Program, Script, Span } from '@greenroom/engine';

export interface EndedRun {
  readonly execution: Execution;
  /** Without any, all that is known of a node is its last state in the execution. */
  readonly spans: readonly Span[];
  /** Without it, all that is known of a real request is the part that templates gave. */
  readonly program?: Program;
}

/** All that it takes to make a run happen again. */
export interface PastRun extends EndedRun {
  readonly program: Program;
  /** If it was a test run. */
  readonly script?: Script;
  /** It ran only a part of its workflow. */
  readonly isPart?: boolean;
}
