import type { Span } from '@greenroom/engine';
import { Peers } from '@greenroom/platform';
import { Injectable } from '@nestjs/common';
import { Unpacker } from './values/unpacker.js';

const PAGE = 1_000;

/** Reads spans from the collector, with every value whole. */
@Injectable()
export class Traces {
  constructor(private readonly peers: Peers) {}

  /** `spans` is read as it is consumed, since a page's values may be large. */
  async spans(
    executionId: string,
    offset = 0,
    limit = Infinity,
  ): Promise<{ total: number; spans: AsyncIterable<Span> }> {
    const { peers } = this;
    const unpacker = new Unpacker(peers.scheduler, executionId);
    const read = (done: number): ReturnType<Peers['traces']['readSpans']> =>
      peers.traces.readSpans({ executionId, offset: offset + done, limit: Math.min(PAGE, limit - done) });
    const first = await read(0);
    const wanted = Math.min(limit, first.total - offset);

    async function* spans(): AsyncGenerator<Span> {
      for (let page = first.spansPacked, done = 0; page.length > 0; page = (await read(done)).spansPacked) {
        for (const packed of page) yield await unpacker.unpack<Span>(packed);
        done += page.length;
        if (done >= wanted) return;
      }
    }
    return { total: first.total, spans: spans() };
  }

  async allSpans(executionId: string): Promise<Span[]> {
    const all: Span[] = [];
    for await (const span of (await this.spans(executionId)).spans) all.push(span);
    return all;
  }
}
