import { createHash, randomFillSync, randomUUID } from 'node:crypto';
import variant from '@jitl/quickjs-wasmfile-release-sync';
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type EitherModule,
  type QuickJSContext,
  type QuickJSHandle,
  type QuickJSSyncVariant,
  type QuickJSWASMModule,
} from 'quickjs-emscripten-core';
import { guest, type GuestOrder, type Tell } from './guest.js';
import { Heap, PAGE_BYTES } from './heap.js';
import { PARAMETERS, type Ending, type Line, type Order, type SandboxSettings } from './protocol.js';

const MB = 2 ** 20;
const STACK_BYTES = MB;
/** Arguments take this many times the length of their JSON, at worst, to come in, be held and go out again. */
const ARGUMENT_FACTOR = 16;
/** A result takes this many times the length of its JSON to be written and handed over. */
const RESULT_FACTOR = 4;
const MAX_ARGUMENTS_MB = 64;
const MARK = `bigint-${randomUUID()}:`;
const MARKED = new RegExp(`"${MARK}(-?\\d+)"`, 'g');
const UNSETTLED = failed('the code awaits a promise that never settles');

/** One QuickJS instance. Every order finds it exactly as it was before the first. */
export class Interpreter {
  private readonly context: QuickJSContext;
  private readonly entry: QuickJSHandle;
  private ending = UNSETTLED;
  private crashed = false;

  static async create(settings: SandboxSettings, log: (line: Line) => void): Promise<Interpreter> {
    const heap = new Heap();
    const capped = newVariant(variant as unknown as QuickJSSyncVariant, { wasmMemory: heap.memory });
    return new Interpreter(await newQuickJSWASMModuleFromVariant(capped), heap, settings, log);
  }

  private constructor(
    quickJs: QuickJSWASMModule,
    private readonly heap: Heap,
    private readonly settings: SandboxSettings,
    private readonly log: (line: Line) => void,
  ) {
    const { module: allocator } = quickJs as unknown as { module: EitherModule };
    const heapStart = allocator._malloc(1);
    const context = (this.context = quickJs.newContext());
    context.runtime.setMaxStackSize(STACK_BYTES);
    const tell = context.newFunction('tell', (kind, json) => {
      const text = context.typeof(json) === 'string' ? context.getString(json) : undefined;
      this.hear(context.getString(kind) as Parameters<Tell>[0], text);
    });
    const setUp = context.evalCode(`'use strict'; (${guest.toString()})`).unwrap();
    const terms = [tell, context.newString(MARK), context.newNumber(settings.maxDepth)];
    this.entry = context.callFunction(setUp, context.undefined, ...terms).unwrap();
    // A block larger than any gap in the heap can only come from its end.
    heap.save(heapStart, allocator._malloc(PAGE_BYTES) + 2 * PAGE_BYTES);
  }

  /** It should be replaced: it holds more memory than most orders need, or stopped in the middle of something. */
  get isSpent(): boolean {
    return this.crashed || this.heap.hasGrown || this.heap.exhausted;
  }

  run(order: Order): Ending {
    const { context, heap } = this;
    const { memoryMb } = this.settings;
    const text = encodeOrder(order);
    if (text.length > MAX_ARGUMENTS_MB * MB) {
      return failed(`what the code reads is larger than the limit of ${MAX_ARGUMENTS_MB} MiB`);
    }
    heap.restore(memoryMb * MB + text.length * ARGUMENT_FACTOR);
    this.ending = UNSETTLED;
    try {
      // Handles are not disposed of: restoring the heap frees everything.
      const hasBigInts = text.includes(MARK) ? context.true : context.false;
      context.callFunction(this.entry, context.undefined, context.newString(text), hasBigInts);
      context.runtime.executePendingJobs();
    } catch (error) {
      this.crashed = true;
      this.ending = failed(error instanceof RangeError ? 'stack overflow' : `the sandbox crashed: ${String(error)}`);
    }
    return heap.exhausted
      ? failed(`out of memory: the code passed the limit of ${memoryMb} MiB (GREENROOM_MAX_FUNCTION_MIB)`)
      : this.ending;
  }

  private hear(kind: Parameters<Tell>[0], json: string | undefined): void {
    if (kind === 'returning') this.heap.allow(RESULT_FACTOR * this.settings.resultBytes);
    else if (kind === 'returned') this.ending = { type: kind, json: json?.replace(MARKED, '$1') };
    else if (kind === 'failed') this.ending = failed(String(JSON.parse(json ?? '""')));
    else this.log({ type: 'log', level: kind, message: String(JSON.parse(json ?? '""')) });
  }
}

function failed(message: string): Ending {
  return { type: 'failed', message };
}

function encodeOrder({ code, args, seed }: Order): string {
  // The inner block lets code declare an `item` or `index` of its own.
  const strict = /^\s*(['"])use strict\1/.test(code) ? "'use strict';" : '';
  const bytes =
    seed === undefined ? randomFillSync(Buffer.alloc(16)) : createHash('sha256').update(String(seed)).digest();
  const order: GuestOrder = {
    source: `(async function (${PARAMETERS.join()}) {${strict}{${code}\n}})`,
    args: PARAMETERS.map((name) => (args[name] === undefined ? [] : [args[name]])),
    random: [bytes.readInt32BE(0), bytes.readInt32BE(4), bytes.readInt32BE(8), bytes.readInt32BE(12)],
  };
  return JSON.stringify(order, (_key, value: unknown) => (typeof value === 'bigint' ? MARK + String(value) : value));
}
