import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Initial1798700000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      create table tests.cases (
        id uuid primary key,
        number bigint generated always as identity,
        workflow_id uuid not null,
        -- Of the test-case node that it mirrors.
        node_id text,
        case_json text not null,
        -- Copied from the case, to select it by.
        tags_json text[] not null,
        disabled boolean not null,
        created_at timestamptz not null default now(),
        updated_at timestamptz not null default now()
      );
      create index on tests.cases (workflow_id, number);

      create table tests.batches (
        id uuid primary key,
        workflow_id uuid,
        -- The snapshot that every case runs against; or else, why none can.
        bundle_json text,
        problems_json text,
        parallel boolean not null,
        cancelled boolean not null default false,
        started_by text,
        user_id text,
        started_at timestamptz not null default now(),
        completed_at timestamptz
      );
      create index on tests.batches (started_at) where completed_at is null;
      create index on tests.batches (completed_at);

      create table tests.runs (
        id uuid primary key default gen_random_uuid(),
        number bigint generated always as identity,
        batch_id uuid not null references tests.batches on delete cascade,
        workflow_id uuid,
        case_id uuid,
        name_json text not null,
        -- As it was when the batch began.
        case_json text not null,
        sealed boolean not null,
        state text not null default 'queued' check (state in ('queued', 'started', 'ended')),
        -- Chosen in advance, so that starting it twice starts it once. Null in the end if the case could not run.
        execution_id uuid unique default gen_random_uuid(),
        -- With repeat: the tries that have ended, until the verdict holds them; and their executions.
        tries_json text not null default '[]',
        tried_ids uuid[] not null default '{}',
        checked_at timestamptz,
        status text not null default 'running',
        verdict_packed text,
        covered_json text,
        started_at timestamptz not null default now(),
        completed_at timestamptz
      );
      create index on tests.runs (batch_id, state, number);
      create index on tests.runs (workflow_id, number);
      create index on tests.runs (case_id, number);
      create index on tests.runs using gin (tried_ids) where tried_ids <> '{}';
      create index on tests.runs (checked_at) where state = 'started';
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('drop table tests.runs, tests.batches, tests.cases');
  }
}
