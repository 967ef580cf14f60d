import type { NodeCatalog } from '@greenroom/engine';
import type { PreparedCase } from '@greenroom/scoring';
import type { EndedRun } from '../visits/run.js';

/** Makes a test run of one workflow, and gives it with its whole trace. */
export type Rehearse = (start: PreparedCase) => Promise<EndedRun>;

/** Where a past run is made to happen again. */
export interface Stage {
  readonly catalog: NodeCatalog;
  /** On the workflow as it was in that run. */
  readonly rehearse: Rehearse;
}

/** Says why a run cannot be made to happen again. */
export class Unrecordable extends Error {
  override readonly name = 'Unrecordable';
}
