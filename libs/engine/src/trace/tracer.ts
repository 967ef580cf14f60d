import { createHash } from 'node:crypto';
import { ERROR_PORT, objectOf } from '@greenroom/workflow';
import type { Entry, Evidence } from '../machine/entry.js';
import { effectsInFlight } from '../machine/machine.js';
import { endingOf, statusOf } from '../machine/report.js';
import { dataOf } from '../machine/scope.js';
import { nodeNameOf, type Command, type RunState, type Task } from '../machine/state.js';
import type { LogLevel, LogLine, Span, SpanMetadata, Trace, TraceSize } from '../records/trace.js';

import { clip } from './clip.js';

const FAILED_ATTEMPTS_KEPT = 10;

/**
 * Derives spans and log lines from a run's entries and the commands that they gave.
 * It reads no clock, so replaying a journal gives the same trace, ids and all.
 */
export class Tracer {
  private root: Span | undefined;
  private readonly open = new Map<string, Span>();
  private readonly effectStarts = new WeakMap<Span, string>();
  private readonly mockCalls = new Map<string | null, number>();
  /** In a test: the virtual time now, and when each span opened. */
  private clock: number | undefined;
  private readonly openedAt = new WeakMap<Span, number>();
  private readonly changed = new Set<Span>();
  private logs: LogLine[] = [];
  private readonly counts = { spans: 0, logs: 0, entries: 0, completions: 0 };
  private time = '';
  private traceId: string;
  /** What the root's metadata holds however the run stands. */
  private origin: SpanMetadata = {};

  constructor(private readonly run: RunState) {
    this.traceId = run.identity.id.replaceAll('-', '');
  }

  get size(): TraceSize {
    return { spans: this.counts.spans, logs: this.counts.logs };
  }

  /** The W3C `traceparent` for a call that the task makes. */
  traceparentOf(task: Task): string {
    return `00-${this.traceId}-${this.spanOf(task).id}-01`;
  }

  /** Call after each entry is applied. */
  observe(entry: Entry, commands: readonly Command[]): void {
    this.counts.entries += 1;
    this.clock = entry.clock;
    this.time = new Date(entry.at).toISOString();
    if (entry.type === 'run-started' && entry.caller) {
      this.traceId = entry.caller.traceId;
      this.origin = { remoteParent: entry.caller.spanId };
    }
    this.root ??= this.create('', { span_type: 'WORKFLOW', name: this.run.root.program.workflow.name });
    if ('task' in entry) this.observeTask(entry);
    else this.observeRun(entry, this.root);
    for (const command of commands) this.follow(command, this.root);
  }

  /** What is new since the last call. A span that changed several times comes once. */
  take(): Trace {
    const spans = [...this.changed].map((span) =>
      span === this.root || !span.end_time ? { ...span, metadata: { ...span.metadata } } : span,
    );
    const trace = { spans, logs: this.logs };
    this.changed.clear();
    this.logs = [];
    return trace;
  }

  private observeRun(entry: Exclude<Entry, { task: string }>, root: Span): void {
    if (entry.type === 'run-started') {
      this.change(root, { inputs: entry.output, metadata: this.origin });
      this.log('info', 'run.started', `started by ${entry.trigger}`);
      const { trigger } = this.run.root;
      if (trigger && entry.testInput) this.spanOf(trigger).metadata.testInput = true;
    } else if (entry.type === 'run-recovered') {
      this.log('warn', 'run.recovered', 'lost its worker, and was taken over by another');
      for (const task of effectsInFlight(this.run)) this.closeLost(this.spanOf(task));
    } else if (entry.type === 'run-resumed') {
      this.change(root, { status: 'running', end_time: null, error: null, outputs: null, metadata: this.origin });
      this.log('info', 'run.resumed', 'resumed');
    }
  }

  private observeTask(entry: Extract<Entry, { task: string }>): void {
    const span = this.open.get(entry.task);
    if (!span) return;
    const { metadata } = span;
    this.note(span, entry);
    if (entry.type === 'effect-started') {
      this.effectStarts.set(span, this.time);
      if (entry.outside) metadata.realCalls = (metadata.realCalls ?? 0) + 1;
      this.change(span);
      this.log('debug', 'node.started', `${span.name} started`, span);
    } else if (entry.type === 'node-failed' && entry.retryAt !== undefined) {
      const failure = { at: this.time, message: entry.message };
      metadata.failedAttempts = [...(metadata.failedAttempts ?? []), failure].slice(-FAILED_ATTEMPTS_KEPT);
      this.log('warn', 'node.retrying', `${span.name} failed, and will be retried: ${entry.message}`, span);
    } else if (entry.type === 'node-waiting') {
      const what = entry.question ? 'for an answer' : `until ${new Date(entry.until ?? 0).toISOString()}`;
      this.log('info', 'node.waiting', `${span.name} waits ${what}`, span);
    }
  }

  private note(span: Span, evidence: Evidence): void {
    const { inputs, rendered, logs, files, request, pinned, notMocked, answeredBy } = evidence;
    const { metadata } = span;
    if (inputs) span.inputs = { ...(span.inputs as object), inputs };
    if (rendered) metadata.rendered = rendered;
    if (files) metadata.files = files;
    if (evidence.mocked) this.noteMock(span, request);
    if (pinned) metadata.pinned = true;
    if (evidence.response) metadata.response = evidence.response;
    if (notMocked) metadata.notMocked = true;
    if (answeredBy !== undefined) metadata.answeredBy = answeredBy;
    for (const { level, message } of logs ?? []) this.log(level, 'log', message, span);
  }

  private noteMock({ node_id: name, metadata }: Span, request: Evidence['request']): void {
    const call = this.mockCalls.get(name) ?? 0;
    this.mockCalls.set(name, call + 1);
    Object.assign(metadata, { mocked: true, request, mockCalls: [...(metadata.mockCalls ?? []), call] });
  }

  private follow(command: Command, root: Span): void {
    if (command.type === 'end') return this.end(root);
    const { task } = command;
    if (command.type === 'skip') {
      const name = nodeNameOf(task.key);
      return this.log('debug', 'node.skipped', `${name} was skipped: ${task.skipReason ?? ''}`, { node_id: name });
    }
    const span = this.spanOf(task);
    span.metadata.attempts = task.attempts;
    if (command.type === 'release') return this.close(span, task);
    delete span.metadata.waitingFor;
    if (command.type === 'execute') return;

    if (task.wait) span.metadata.waitingFor = task.wait.for;
    if (task.loop && span.metadata.completion !== undefined && !task.wait) return;
    if (task.loop) this.markCompletion(span.metadata);
    this.change(span);
  }

  private close(span: Span, task: Task): void {
    const status = statusOf(task) as Span['status'];
    const { metadata } = span;
    const port = status === 'failed' && task.step.hasErrorEdge ? ERROR_PORT : task.port;
    if (port !== undefined) metadata.port = port;
    if (status === 'completed') this.markCompletion(metadata);
    else delete metadata.completion;
    if (status !== 'cancelled') delete metadata.waitingFor;
    this.open.delete(task.key);
    this.change(span, { status, end_time: this.time, outputs: task.output ?? null, error: task.error ?? null });

    if (status === 'failed') this.log('error', 'node.failed', `${span.name} failed: ${task.error ?? ''}`, span);
    else if (status === 'cancelled') this.log('warn', 'node.cancelled', `${span.name} was cancelled`, span);
    else this.log('info', 'node.completed', `${span.name} completed`, span);
  }

  /** The node's own span goes on. The try that its last worker began gets one below it, once. */
  private closeLost(parent: Span): void {
    const start = this.effectStarts.get(parent);
    if (start === undefined) return;
    this.effectStarts.delete(parent);
    const fields = {
      span_type: 'SYNTHETIC',
      name: parent.name,
      parent_span_id: parent.id,
      node_id: parent.node_id,
    } as const;
    const error = 'the worker was lost before the end of this try was recorded';
    this.change(this.create(`${parent.id} lost`, fields), {
      status: 'cancelled',
      start_time: start,
      end_time: this.time,
      error,
    });
  }

  private end(root: Span): void {
    const { status, error, output } = endingOf(this.run.root, this.run.stopped);
    this.change(root, {
      status: status === 'failed' || status === 'cancelled' ? status : 'completed',
      end_time: this.time,
      outputs: output,
      error,
      metadata: {
        ...this.origin,
        runStatus: status,
        ...(this.run.stopped?.reason === 'test-timeout' && { timedOut: true }),
      },
    });
    const level = status === 'completed' ? 'info' : status === 'failed' ? 'error' : 'warn';
    this.log(level, 'run.ended', `ended ${status}${error === null ? '' : `: ${error}`}`, undefined, status);
  }

  private markCompletion(metadata: SpanMetadata): void {
    metadata.completion ??= this.counts.completions += 1;
  }

  private spanOf(task: Task): Span {
    const { key, step, frame } = task;
    let span = this.open.get(key);
    if (!span) {
      // A `loop-end` receives what it gives, and a trigger receives nothing.
      const receives = step.role !== 'loop-end' && step.role !== 'trigger';
      span = this.create(key, {
        span_type: 'NODE',
        name: step.node.label ?? step.id,
        parent_span_id: ((frame.owner && this.open.get(frame.owner.key)) ?? this.root)?.id ?? null,
        node_id: nodeNameOf(key),
        inputs: receives ? objectOf([['data', dataOf(task)]]) : {},
        metadata: { type: step.node.type, task: key },
      });
      this.open.set(key, span);
    }
    return span;
  }

  /** A resumed node gets a new span, so the id covers which entry opened it as well as the run and the task. */
  private create(key: string, fields: Pick<Span, 'span_type' | 'name'> & Partial<Span>): Span {
    const { id: executionId } = this.run.identity;
    const span: Span = {
      id: createHash('sha256').update(`${executionId} ${key} ${this.counts.entries}`).digest('hex').slice(0, 16),
      execution_id: executionId,
      trace_id: this.traceId,
      parent_span_id: null,
      node_id: null,
      status: 'running',
      start_time: this.time,
      end_time: null,
      inputs: null,
      outputs: null,
      error: null,
      metadata: {},
      position: this.counts.spans++,
      revision: 0,
      ...fields,
    };
    if (this.clock !== undefined) this.openedAt.set(span, this.clock);
    return span;
  }

  private change(span: Span, fields?: Partial<Span>): void {
    Object.assign(span, fields);
    const virtualMs = span.end_time && this.clock !== undefined && this.clock - (this.openedAt.get(span) ?? this.clock);
    if (virtualMs) span.metadata.virtualMs = virtualMs;
    span.revision = this.counts.entries;
    this.changed.add(span);
  }

  private log(
    level: LogLevel,
    event: LogLine['event'],
    message: string,
    about?: Partial<Span>,
    status?: LogLine['status'],
  ): void {
    this.logs.push({
      sequence: (this.counts.logs += 1),
      executionId: this.run.identity.id,
      time: this.time,
      level,
      event,
      message: clip(message),
      ...(about?.node_id && { nodeId: about.node_id }),
      ...(about?.id && { spanId: about.id }),
      ...(status && { status }),
    });
  }
}
