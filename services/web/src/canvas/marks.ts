/** What is painted on a node: its state in a run, its coverage, its problems. */
export interface Mark {
  readonly status?: string;
  /** The branches, and `error`, that were taken. */
  readonly ports?: readonly string[];
  /** Its unnamed port delivered. */
  readonly delivered?: boolean;
  /** A few words under the card. */
  readonly note?: string;
  /** More, for when the card is pointed at. */
  readonly detail?: string;
  readonly problem?: 'error' | 'warning';
  readonly pinned?: boolean;
}

export type Marks = ReadonlyMap<string, Mark>;

export const NO_MARKS: Marks = new Map();
