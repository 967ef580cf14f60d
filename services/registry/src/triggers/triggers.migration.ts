import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Triggers1798700000001 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      -- What the scheduler has yet to be told. Written with the change, so none is missed.
      create table registry.trigger_changes (
        revision bigint generated always as identity primary key,
        workflow_id uuid not null,
        nodes_json text,
        changed_at timestamptz not null default clock_timestamp(),
        retry_at timestamptz not null default now() + interval '15 s'
      );
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('drop table registry.trigger_changes');
  }
}
