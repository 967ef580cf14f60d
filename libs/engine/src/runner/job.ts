import type { Json, JsonObject } from '@greenroom/workflow';
import type { Entry, TraceCaller } from '../machine/entry.js';
import type { Program } from '../machine/program.js';
import type { RunKind } from '../records/execution.js';
import type { Script } from '../records/script.js';
import type { LinkSigner } from './links.js';
import type { OpenConnections } from './manifest.js';
import type { NodeCatalog } from './node-definition.js';
import type { Io, Journal, Message } from './ports.js';

export interface Job {
  readonly id: string;
  readonly kind: RunKind;
  readonly program: Program;
  /** The trigger that fires, and its output. */
  readonly trigger: string;
  readonly input: Json;
  /** The output was given, not received. */
  readonly testInput?: boolean;
  readonly caller?: TraceCaller;
  /** It was started by another run's failure, so its own starts nothing. */
  readonly handlesFailure?: boolean;
  /** Only a test run follows one. */
  readonly script?: Script;
  /** Outputs that stand in for nodes, by id. Only a development run takes them. */
  readonly pins?: JsonObject;
  /** In a partial run: what the names that no node gives stand for. */
  readonly given?: JsonObject;
}

export interface Ports {
  readonly catalog: NodeCatalog;
  readonly io: Io;
  readonly journal: Journal;
  /** Called at most once, and not at all for a run that needs none. */
  readonly connections?: OpenConnections;
  readonly linkSigner?: LinkSigner;
}

/** What earlier workers left. */
export interface Past {
  readonly entries: readonly Entry[];
  readonly inbox: readonly Message[];
  /** Their trace may not have arrived, so the first commit carries all of it again. */
  readonly retrace: boolean;
}
