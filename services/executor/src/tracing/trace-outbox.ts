import type { LogLine, Span, Trace } from '@greenroom/engine';

/** How long the trace of a run in progress is held back, and so how much later a live view shows it. */
const HOLD_MS = 100;
const MOST_HELD = 200;

/**
 * Gathers the trace of one run's commits. A step that starts and ends within the hold is then published and stored once
 * instead of twice, and a quick run in one piece. What is held when a worker dies is made again from the journal.
 */
export class TraceOutbox {
  private spans = new Map<number, Span>();
  private logs: LogLine[] = [];
  private timer: NodeJS.Timeout | undefined;

  /** `send` gets what has been held for long enough. */
  constructor(private readonly send: (trace: Trace) => void) {}

  /** Whether a commit with this trace should take what is held along, since the hold would grow too large. */
  overflowsWith({ spans, logs }: Trace): boolean {
    return this.spans.size + this.logs.length + spans.length + logs.length > MOST_HELD;
  }

  /** Only for a trace whose commit is durable. */
  hold(trace: Trace): void {
    this.add(trace);
    this.timer ??= setTimeout(() => this.send(this.take()), HOLD_MS);
  }

  /** Gives what is held, brought up to date by `later`. */
  take(later?: Trace): Trace {
    if (later) this.add(later);
    const trace = { spans: [...this.spans.values()], logs: this.logs };
    clearTimeout(this.timer);
    [this.spans, this.logs, this.timer] = [new Map<number, Span>(), [], undefined];
    return trace;
  }

  private add({ spans, logs }: Trace): void {
    for (const span of spans) this.spans.set(span.position, span);
    this.logs = this.logs.concat(logs);
  }
}
