import { Database, Lifetime } from '@greenroom/platform';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { fileRuns } from './filing.js';

const FILING_MS = 1_000;
const BATCH = 2_000;

/** Files the runs that have ended. Readers also count those that are not filed yet, so nothing waits for it. */
@Injectable()
export class Clerk implements OnApplicationBootstrap {
  constructor(
    private readonly database: Database,
    private readonly lifetime: Lifetime,
  ) {}

  onApplicationBootstrap(): void {
    this.lifetime.every('filing runs', FILING_MS, async () => {
      if ((await this.database.query('select from scheduler.unfiled limit 1')).length === 0) return false;
      return (await this.database.transaction((sql) => fileRuns(sql, BATCH))) === BATCH;
    });
  }
}
