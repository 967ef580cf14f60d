import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Initial1798700000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      create table registry.workflows (
        id uuid primary key,
        name_json text not null,
        draft_json text not null,
        webhook_secret text not null,
        deployed_version int,
        created_at timestamptz not null default now(),
        updated_at timestamptz not null default now()
      );
      create index on registry.workflows (name_json);

      create table registry.pins (
        workflow_id uuid references registry.workflows on delete cascade,
        node_id text,
        output_json text not null,
        primary key (workflow_id, node_id)
      );

      create table registry.versions (
        workflow_id uuid references registry.workflows on delete cascade,
        version int,
        hash text not null,
        bundle_json text not null,
        created_by text,
        created_at timestamptz not null default now(),
        primary key (workflow_id, version)
      );

      create table registry.connections (
        id uuid primary key,
        name text not null unique,
        shown_json text not null,
        sealed bytea not null,
        created_at timestamptz not null default now(),
        updated_at timestamptz not null default now()
      );
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('drop table registry.connections, registry.pins, registry.versions, registry.workflows');
  }
}
