import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Replays1798700000100 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      create table tests.replays (
        id uuid primary key,
        workflow_id uuid not null,
        -- The snapshot that every run is replayed against.
        bundle_json text not null,
        started_by text,
        started_at timestamptz not null default now()
      );
      create index on tests.replays (started_at);

      create table tests.replayed_runs (
        number bigint primary key generated always as identity,
        replay_id uuid not null references tests.replays on delete cascade,
        execution_id uuid not null,
        -- Renewed by the replica that works on it. Once it has passed, any may start it over.
        leased_until timestamptz not null default '-infinity',
        result_json text,
        completed_at timestamptz
      );
      create index on tests.replayed_runs (replay_id, number);
      create index on tests.replayed_runs (number) where result_json is null;
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('drop table tests.replayed_runs, tests.replays');
  }
}
