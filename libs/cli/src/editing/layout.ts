import type { Json } from '@greenroom/workflow';

/** Where a value is written in a text. */
export interface Layout {
  readonly start: number;
  readonly end: number;
  readonly anchor?: string;
  /** The anchor that it stands for. */
  readonly alias?: string;
  /** Of an array or object; empty for anything that can only be replaced whole. */
  readonly entries: readonly Entry[];
  /** Its entries stand between brackets, with commas. */
  readonly isFlow: boolean;
}

/** An element with its dash, or a value with its key. Outside brackets it runs to the end of its last line. */
export interface Entry {
  readonly start: number;
  readonly end: number;
  readonly key?: string;
  /** YAML's `<<`. */
  readonly isMerge?: boolean;
  readonly value: Layout;
}

/** Where a new entry goes. */
export interface Site {
  readonly key?: string;
  readonly anchor?: string;
  readonly isFlow: boolean;
  /** Its neighbours have lines of their own. */
  readonly isSpread: boolean;
}

/** What it takes to change one text without writing it anew. */
export interface Notation {
  readonly layout: Layout;
  /** Global; matches a comment, or else a comma. */
  readonly commentOrComma: RegExp;
  /** As if it started in the first column. */
  entry(value: Json, site: Site): string;
  document(value: Json): string;
}
