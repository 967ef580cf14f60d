import type { Evidence } from '../machine/entry.js';
import type { Task } from '../machine/state.js';
import type { StateUse } from '../records/node-state.js';
import type { Timer } from './timers.js';

/** Made once: every attempt that used its signal ends with an abort, and making an error costs more than most steps. */
const DROPPED = new DOMException('This operation was aborted', 'AbortError');

/** What the runner is doing for one task at the moment. Once dropped, whatever still comes of it is ignored. */
export class Attempt {
  readonly timers: Timer[] = [];
  evidence: Evidence = {};
  /** Evidence only if the node completes. */
  state: StateUse | undefined;
  dropped = false;
  /** It is waiting for the clock. */
  isAsleep = false;
  /** Its effect may have happened, whatever comes of the attempt. */
  inDoubt = false;
  private controller: AbortController | undefined;

  constructor(readonly task: Task) {}

  get signal(): AbortSignal {
    this.controller ??= new AbortController();
    if (this.dropped) this.controller.abort(DROPPED);
    return this.controller.signal;
  }

  /** The evidence that no entry carries yet. */
  takeEvidence(): Evidence {
    const { evidence } = this;
    this.evidence = {};
    return evidence;
  }

  drop(): void {
    this.dropped = true;
    for (const timer of this.timers) timer.cancel();
    this.controller?.abort(DROPPED);
  }
}
