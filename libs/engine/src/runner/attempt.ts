import { createHash } from 'node:crypto';
import { LIMITS, MIB, type Json, type JsonObject, type Scope } from '@greenroom/workflow';
import { deliverers } from '../machine/edges.js';
import type { Evidence } from '../machine/entry.js';
import { outputsById } from '../machine/scope.js';
import type { Task } from '../machine/state.js';
import type { FileInfo, LogLevel } from '../records/trace.js';
import { clip } from '../trace/clip.js';
import type { Tracer } from '../trace/tracer.js';
import type { Resolved } from './config.js';
import type { Links } from './links.js';
import type { Connection } from './manifest.js';
import { NodeError, type NodeCall } from './node-definition.js';
import type { Io } from './ports.js';
import type { Secrets } from './secrets.js';
import type { Timer } from './timers.js';

const MAX_LOG_LINES = 1_000;

/** What the runner is doing for one task at the moment. Once dropped, whatever still comes of it is ignored. */
export class Attempt {
  readonly timers: Timer[] = [];
  evidence: Evidence = {};
  dropped = false;
  /** It began by waiting for the clock. */
  isAsleep = false;
  /** Its effect may have happened, whatever comes of the attempt. */
  inDoubt = false;
  private controller: AbortController | undefined;

  constructor(readonly task: Task) {}

  get signal(): AbortSignal {
    this.controller ??= new AbortController();
    if (this.dropped) this.controller.abort();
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
    this.controller?.abort();
  }
}

export interface CallSetting {
  readonly runId: string;
  readonly now: number;
  readonly virtualTime: boolean;
  readonly seed: number | undefined;
  readonly io: Io;
  readonly links: Links;
  readonly tracer: Tracer;
  readonly connection?: Connection;
  /** Given to a node that reaches outside, which is the only way for a secret into a run. */
  readonly secrets?: Secrets;
}

/** An attempt as its node sees it. What few nodes need is computed on demand. */
export class Call implements NodeCall {
  readonly config: unknown;
  readonly inputs: JsonObject;
  readonly scope: Scope;
  readonly now: number;
  readonly virtualTime: boolean;
  readonly seed: number | undefined;
  readonly io: Io;
  readonly connection: Connection | undefined;

  constructor(
    private readonly attempt: Attempt,
    resolved: Resolved,
    private readonly setting: CallSetting,
  ) {
    ({ config: this.config, inputs: this.inputs, scope: this.scope } = resolved);
    ({
      now: this.now,
      virtualTime: this.virtualTime,
      seed: this.seed,
      io: this.io,
      connection: this.connection,
    } = setting);
  }

  get data(): Json | undefined {
    return this.scope.get('data');
  }

  get delivered(): JsonObject {
    return outputsById(deliverers(this.attempt.task));
  }

  get signal(): AbortSignal {
    return this.attempt.signal;
  }

  get timeoutSeconds(): number | undefined {
    return this.attempt.task.step.node.timeoutSeconds;
  }

  get idempotencyKey(): string {
    return this.digest(this.attempt.task.key.replace(/#\d+/g, ''));
  }

  get traceparent(): string {
    return this.setting.tracer.traceparentOf(this.attempt.task);
  }

  linkTo(id: string, type: string): string | undefined {
    return this.setting.links.unsigned(this.attempt.task, id, type);
  }

  readonly setInDoubt = (inDoubt: boolean): void => {
    this.attempt.inDoubt = inDoubt;
  };

  readonly hide = (secret: string): void => this.setting.secrets?.add(secret);

  readonly mask = (text: string): string => this.setting.secrets?.maskText(text) ?? text;

  readonly log = (level: LogLevel, message: string): void => {
    const logs = (this.attempt.evidence.logs ??= []);
    if (logs.length < MAX_LOG_LINES) logs.push({ level, message: clip(this.mask(message)) });
    else if (logs.length === MAX_LOG_LINES)
      logs.push({ level: 'warn', message: `lines past the first ${MAX_LOG_LINES} are left out` });
  };

  readonly saveFile = async (name: string, mediaType: string, given: Uint8Array): Promise<FileInfo> => {
    if (given.length > LIMITS.fileBytes) {
      throw new NodeError(`${name} is larger than the limit of ${LIMITS.fileBytes / MIB} MiB`, { permanent: true });
    }
    const bytes = this.setting.secrets?.maskBytes(given) ?? given;
    if (bytes !== given) this.log('warn', `a secret was masked in ${name}`);
    const { task, evidence } = this.attempt;
    const files = evidence.files ?? [];
    const id = this.digest(`${task.key} file ${files.length}`);
    const file = { name: this.mask(name), size: bytes.length, mediaType: this.mask(mediaType), id };
    await this.io.saveFile(file, bytes);
    evidence.files = [...files, { ...file, sha256: createHash('sha256').update(bytes).digest('hex') }];
    return file;
  };

  private digest(text: string): string {
    return createHash('sha256').update(`${this.setting.runId} ${text}`).digest('hex').slice(0, 32);
  }
}
