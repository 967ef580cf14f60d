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
        primary key (execution_id, sequence)
      );

      -- Runs that have ended, and how much their traces will hold once the rest has arrived.
      create table traces.awaited (
        execution_id uuid primary key,
        kind text not null,
        spans int not null,
        logs int not null
      );
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('drop table traces.spans, traces.logs, traces.awaited');
  }
}
