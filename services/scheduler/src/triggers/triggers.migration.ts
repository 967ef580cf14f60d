import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Triggers1798700000001 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      -- The last change that the registry reported of each workflow.
      create table scheduler.trigger_revisions (
        workflow_id uuid primary key,
        revision bigint not null
      );

      -- Schedules and polling triggers. The id comes from what is watched, so it outlives redeploys and renames.
      create table scheduler.triggers (
        id uuid primary key,
        workflow_id uuid not null,
        type text not null,
        node_id text not null,
        config_json text not null,
        since timestamptz not null,
        cursor_json text,
        -- Null while it is undeployed. During a turn, when the lease runs out.
        due_at timestamptz,
        lease uuid,
        next_at timestamptz,
        polled_at timestamptz,
        fired_at timestamptz,
        failures int not null default 0,
        error_json text,
        error_at timestamptz
      );
      create index on scheduler.triggers (workflow_id);
      create index on scheduler.triggers (due_at);

      -- The items that a trigger has dealt with. Retention leaves them alone.
      create table scheduler.seen_items (
        trigger_id uuid references scheduler.triggers on delete cascade,
        item uuid,
        primary key (trigger_id, item)
      );
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('drop table scheduler.seen_items, scheduler.triggers, scheduler.trigger_revisions');
  }
}
