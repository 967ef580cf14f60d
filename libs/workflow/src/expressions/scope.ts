import { own, type Json, type JsonObject } from '../values/json.js';

/** The names that a path or template can read. */
export interface Scope {
  /** `data`, `inputs`, `trigger`, `item`, `index`, `run`, or a node's id. */
  get(name: string): Json | undefined;
  /** The visible outputs by node id. Takes time in proportion to their number, so prefer `get`. */
  context(): JsonObject;
}

export const SCOPE_NAMES: ReadonlySet<string> = new Set(['data', 'inputs', 'trigger', 'item', 'index', 'run']);

/** A scope over plain values: node outputs, and the names beside them. */
export function scopeOf(context: JsonObject, names: JsonObject = {}): Scope {
  return { get: (name) => own(SCOPE_NAMES.has(name) ? names : context, name), context: () => context };
}

export function withInputs(scope: Scope, inputs: JsonObject): Scope {
  return { get: (name) => (name === 'inputs' ? inputs : scope.get(name)), context: () => scope.context() };
}
