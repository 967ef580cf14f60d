import type { MigrationInterface, QueryRunner } from 'typeorm';

/** What a leased run waits for, while its executor has no dedicated worker for it yet. */
export class Awaiting1798700000010 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query('alter table scheduler.active add column awaiting text');
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('alter table scheduler.active drop column awaiting');
  }
}
