import type { MigrationInterface, QueryRunner } from 'typeorm';

/** A run's tokens or cost may be unknown. The sums then leave it out, and count how many they left out. */
export class UnknownUsage1798700000021 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      alter table scheduler.executions
        alter input_tokens drop not null, alter output_tokens drop not null, alter cost drop not null;
      alter table scheduler.history add uncounted int not null default 0, add unpriced int not null default 0;
      alter table scheduler.tallies add uncounted bigint not null default 0, add unpriced bigint not null default 0;
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      alter table scheduler.history drop uncounted, drop unpriced;
      alter table scheduler.tallies drop uncounted, drop unpriced;
    `);
  }
}
