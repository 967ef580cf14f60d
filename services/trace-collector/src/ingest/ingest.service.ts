import { logNotices, SPANS, TRACES_STORED, type bus } from '@greenroom/contracts';
import { batched, Bus, Database, isOutage } from '@greenroom/platform';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { storeParts } from './store-parts.js';
import { wholeTraces } from './whole-traces.js';

const MESSAGES_IN_HAND = 32;

/** Stores what the executors publish, and confirms each trace once it is whole. */
@Injectable()
export class Ingest implements OnApplicationBootstrap {
  private readonly store = batched(
    async (batches: bus.TraceBatch[]) => {
      const parts = batches.flatMap((batch) => batch.parts);
      await storeParts(this.database, parts);
      const traces = await wholeTraces(this.database, parts);
      if (traces.length > 0) await this.bus.send(TRACES_STORED, { traces });
      for (const executionId of new Set(parts.map((part) => part.executionId))) {
        this.bus.announce(logNotices(executionId), { executionId });
      }
      return [];
    },
    { maxItems: MESSAGES_IN_HAND / 2, isolate: (error) => !isOutage(error) },
  );

  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
  ) {}

  onApplicationBootstrap(): void {
    this.bus.read(SPANS, { concurrency: MESSAGES_IN_HAND, handle: this.store });
  }
}
