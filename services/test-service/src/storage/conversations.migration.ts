import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Conversations1798700000200 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    // The turns of the try in progress that have ended, and the state that they left.
    await runner.query('alter table tests.runs add column so_far_json text');
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('alter table tests.runs drop column so_far_json');
  }
}
