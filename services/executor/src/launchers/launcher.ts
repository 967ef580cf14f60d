import type { WorkerSettings } from '@greenroom/worker';

/** Why a worker is no more. */
export interface WorkerEnd {
  readonly reason: string;
  /** Another would end the same way, so its run fails. */
  readonly fatal: boolean;
}

export interface LaunchListener {
  /** What the worker is waiting for. It is no error. */
  onState(state: string): void;
  /** Only the first counts. */
  onEnd(end: WorkerEnd): void;
}

export interface Launched {
  readonly name: string;
  /** Ends it at once, and leaves nothing of it. Never rejects. */
  remove(): Promise<void>;
}

/** Where workers come from. */
export interface Launcher {
  /** Where this executor is to listen for them. */
  readonly listenAt: { readonly host: string; readonly port: number };
  launch(settings: WorkerSettings, listener: LaunchListener): Launched;
  close?(): Promise<void>;
}
