import type { LogLine, Span } from '@greenroom/engine';
import { Peers } from '@greenroom/platform';
import { decodeAs } from '@greenroom/workflow';
import { Injectable } from '@nestjs/common';
import { Unpacker } from './values/unpacker.js';

const PAGE = 1_000;

/** A stretch of a list. `items` is read as it is consumed, since it may be long and its values large. */
export interface Stretch<Item> {
  readonly total: number;
  readonly items: AsyncIterable<Item>;
}

/** Reads a run's spans and log from the collector, with every value whole. */
@Injectable()
export class Traces {
  constructor(private readonly peers: Peers) {}

  async spans(executionId: string, skip = 0, limit = Infinity): Promise<Stretch<Span>> {
    const { traces, scheduler } = this.peers;
    const unpacker = new Unpacker(scheduler, executionId);
    let page = await traces.readSpans({ executionId, fromPosition: 0, skip, limit: Math.min(PAGE, limit) });

    async function* items(): AsyncGenerator<Span> {
      for (let left = limit; ;) {
        for (const packed of page.spansPacked) yield await unpacker.unpack<Span>(packed);
        left -= page.spansPacked.length;
        if (left <= 0 || page.nextPosition === undefined) return;
        page = await traces.readSpans({
          executionId,
          fromPosition: page.nextPosition,
          skip: 0,
          limit: Math.min(PAGE, left),
        });
      }
    }
    return { total: page.total, items: items() };
  }

  async allSpans(executionId: string): Promise<Span[]> {
    const all: Span[] = [];
    for await (const span of (await this.spans(executionId)).items) all.push(span);
    return all;
  }

  /** Ends short of a line that has not arrived yet. */
  async logs(executionId: string, after = 0, limit = Infinity): Promise<Stretch<LogLine>> {
    const read = (done: number): ReturnType<Peers['traces']['readLogs']> =>
      this.peers.traces.readLogs({
        executionId,
        afterSequence: Math.min(after + done, 2 ** 31 - 1),
        limit: Math.min(PAGE, limit - done),
      });
    let page = await read(0);

    async function* items(): AsyncGenerator<LogLine> {
      for (let done = 0; page.linesJson.length > 0; page = await read(done)) {
        for (const line of page.linesJson) yield decodeAs<LogLine>(line);
        done += page.linesJson.length;
        if (done >= limit || after + done >= page.total) return;
      }
    }
    return { total: page.total, items: items() };
  }
}
