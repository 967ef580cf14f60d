import type { Catalog, Json, JsonObject, NodeType, Scope } from '@greenroom/workflow';
import type { Question } from '../machine/entry.js';
import type { FileInfo, LogLevel } from '../records/trace.js';
import type { Io } from './ports.js';

/** A type of node: what a document may say about it, and how it runs. */
export interface NodeDefinition<Config = unknown> extends NodeType<Config> {
  /**
   * Absent on a pure node, whose result rides along with the next commit. Otherwise the journal is durable before the
   * node runs, and its result is committed at once. `outside` also means that a sealed test must mock it.
   */
  readonly effect?: 'inside' | 'outside';
  /** It applies `timeoutSeconds` itself, because waiting for its turn is not part of an attempt. */
  readonly timesItself?: true;
  /** A test's `{response}` mock can stand in for its remote side, which is `io.http`. */
  readonly usesHttp?: true;
  /** Throws to fail. A trigger has none: its output is given. */
  run?(call: NodeCall<Config>): Outcome | Promise<Outcome>;
  /** On a node that asks: its output, given an answer that fits the question's schema. Throws to fail. */
  answered?(answer: Json, data: Json | undefined): Json | undefined;
  /** On a trigger: its output for the `triggerInputs` of an API call. Throws a NodeError to refuse them. */
  fromInputs?(inputs: Json | undefined, config: Config): Json;
}

export type NodeCatalog = Catalog<NodeDefinition>;

/** Infers the type of `config` from the schema. */
export function defineNode<Config>(definition: NodeDefinition<Config>): NodeDefinition<Config> {
  return definition;
}

export interface NodeCall<Config = unknown> {
  /** Rendered, and checked against the node's schema. */
  readonly config: Config;
  readonly scope: Scope;
  readonly data: Json | undefined;
  readonly inputs: JsonObject;
  /** The outputs that its edges delivered, by node id. */
  readonly delivered: JsonObject;
  /** Aborted when the attempt times out or the node is cancelled. */
  readonly signal: AbortSignal;
  readonly timeoutSeconds: number | undefined;
  /** Milliseconds on the run's clock. */
  readonly now: number;
  /** In a test, the clock stands still while a node runs. */
  readonly virtualTime: boolean;
  /** In a test with a `seed`: a 32-bit seed for this attempt, which the order of completions does not affect. */
  readonly seed: number | undefined;
  /** The same for every try of this node in this iteration of this run, on any worker. */
  readonly idempotencyKey: string;
  readonly io: Omit<Io, 'saveFile' | 'checkAnswer'>;
  log(level: LogLevel, message: string): void;
  saveFile(name: string, mediaType: string, bytes: Uint8Array): Promise<FileInfo>;
}

export type Outcome =
  /** `undefined` is no output. `reply` answers the webhook request that started the run, with the output as its body. */
  | { readonly output: Json | undefined; readonly port?: string; readonly reply?: Omit<Reply, 'body'> }
  /** Completes at that time, with `data` as its output. */
  | { readonly sleepUntil: number }
  | { readonly ask: Question }
  | { readonly items: Json[]; readonly concurrency: number }
  /** A `while` loop's check. */
  | { readonly proceed: boolean }
  | { readonly childInput: Json };

export interface Reply {
  readonly status: number;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: Json;
}

/** A failure with something to say about trying again. Any other error fails the attempt with its message too. */
export class NodeError extends Error {
  override readonly name = 'NodeError';

  constructor(
    message: string,
    readonly retry: { readonly permanent?: boolean; readonly afterMs?: number } = {},
  ) {
    super(message);
  }
}
