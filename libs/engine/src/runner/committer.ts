import type { Entry } from '../machine/entry.js';
import { progressOf } from '../machine/report.js';
import type { RunState } from '../machine/state.js';
import type { Tracer } from '../trace/tracer.js';
import type { Reply } from './node-definition.js';
import type { Journal, OpenQuestion, Receipt, Stop } from './ports.js';

/** Gathers what has happened since the last commit, and appends it to the journal, one commit at a time. */
export class Committer {
  entries: Entry[] = [];
  questions = new Map<string, OpenQuestion | undefined>();
  consumed: string[] = [];
  reply: Reply | undefined;
  private last: Promise<unknown> = Promise.resolve();
  private next: Promise<Receipt> | undefined;

  constructor(
    private readonly run: RunState,
    private readonly tracer: Tracer,
    private readonly journal: Journal,
    private readonly onReceipt: (receipt: Receipt) => void,
  ) {}

  /** Resolves once all that is gathered now is durable. Calls made while a commit is under way share the next one. */
  flush(): Promise<Receipt> {
    // Waiting a turn lets the pure steps after an effect, and the start of the next effect, join its commit.
    this.last = this.next ??= this.last.then(nextTurn).then(() => {
      this.next = undefined;
      return this.append();
    });
    return this.next;
  }

  /** The commit with which the worker lets go. Nothing may be gathered until it resolves. */
  stop(stop: Stop): Promise<Receipt> {
    const stopped = this.last.then(() => this.append(stop));
    this.last = stopped;
    return stopped;
  }

  private async append(stop?: Stop): Promise<Receipt> {
    // The entry that ends a run is committed together with its result, or not at all.
    if (!stop && (this.run.ended || this.entries.length + this.consumed.length === 0)) return { inbox: [] };
    const { entries, questions, consumed, reply } = this;
    this.entries = [];
    this.questions = new Map();
    this.consumed = [];
    this.reply = undefined;
    const commit = {
      entries,
      questions,
      consumed,
      reply,
      stop,
      trace: this.tracer.take(),
      progress: progressOf(this.run),
    };
    const receipt = await this.journal.append(commit);
    this.onReceipt(receipt);
    return receipt;
  }
}

export function nextTurn(): Promise<void> {
  return new Promise((resolve) => setImmediate(resolve));
}
