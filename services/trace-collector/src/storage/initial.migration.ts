import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Initial1798700000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      create table traces.spans (
        execution_id uuid,
        position int,
        revision int not null,
        span_type text not null,
        node_id text,
        status text not null,
        start_time timestamptz not null,
        end_time timestamptz,
        span_packed text not null,
        task text,
        primary key (execution_id, position)
      );

      create table traces.logs (
        execution_id uuid,
        sequence int,
        kind text not null,
        workflow_id uuid,
        started_by text,
        time timestamptz not null,
        level text not null,
        event text not null,
        message_json text not null,
        node_id text,
        span_id text,
        status text,
        -- The message as it is searched, unless that is only its JSON text in upper case.
        folded text,
        primary key (execution_id, sequence)
      );
      create index on traces.logs (time);
      create index on traces.logs (workflow_id, time);
      create index on traces.logs (time) where level in ('warn', 'error');

      -- Runs that have ended, and how much their traces will hold once the rest has arrived.
      create table traces.awaited (
        execution_id uuid primary key,
        kind text not null,
        spans int not null,
        logs int not null,
        workflow_id uuid,
        created_at timestamptz not null
      );

      -- Runs whose traces have been whole, as they last were. Tallying and exporting work from here, behind the ingest.
      create table traces.runs (
        execution_id uuid primary key,
        kind text not null,
        spans int not null,
        logs int not null,
        workflow_id uuid,
        created_at timestamptz not null,
        -- When an export is next due, if one is owed.
        export_at timestamptz,
        -- How many of its spans, from the first, are in node_tallies, and how many have been exported.
        tallied int not null default 0,
        exported int not null default 0
      ) with (autovacuum_vacuum_scale_factor = 0.02);
      create index on traces.runs (created_at) where tallied < spans;
      create index on traces.runs (export_at) where export_at is not null;

      -- The sums of NODE spans for each day, hour and minute.
      create table traces.node_tallies (
        workflow_id uuid,
        width int,
        minute int,
        node_id text,
        runs bigint not null,
        failures bigint not null,
        total_ms bigint not null,
        primary key (workflow_id, width, minute, node_id)
      ) with (fillfactor = 80);

      -- Deleted traces, for as long as a repeated part of one may still arrive.
      create table traces.deleted (
        execution_id uuid primary key,
        at timestamptz not null default now()
      );
      create index on traces.deleted (at);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(
      'drop table traces.spans, traces.logs, traces.awaited, traces.runs, traces.node_tallies, traces.deleted',
    );
  }
}
