import type { CodeJob, LogLevel } from '@greenroom/engine';

// The worker imports only types from the other packages, so that a thread starts quickly.

export const PARAMETERS: readonly string[] = ['data', 'inputs', 'context', 'item', 'index'];

export interface SandboxSettings {
  readonly memoryMb: number;
  readonly resultBytes: number;
  readonly maxDepth: number;
}

export type Order = Pick<CodeJob, 'code' | 'args' | 'now' | 'seed'>;

/** `json` is absent when the code returned nothing. */
export type Ending =
  { readonly type: 'returned'; readonly json?: string } | { readonly type: 'failed'; readonly message: string };

export interface Line {
  readonly type: 'log';
  readonly level: LogLevel;
  readonly message: string;
}

export type Report = Ending | Line | { readonly type: 'ready' };
