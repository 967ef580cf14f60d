import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Initial1798700000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      create table scheduler.programs (
        hash text primary key,
        bundle_json text not null
      );

      -- Written when a run is submitted and when it ends. In between, its row in active says how it stands.
      create table scheduler.executions (
        id uuid primary key,
        number bigint generated always as identity,
        kind text not null,
        workflow_id uuid,
        workflow_name_json text not null,
        version int,
        program_hash text not null,
        trigger text not null,
        trigger_type text not null,
        job_packed text not null,
        lane text,
        node_count int not null,
        started_by text,
        idempotency_key text,
        fingerprint text,
        created_at timestamptz not null,
        submission_retries int not null default 0,
        recoveries int not null default 0,
        reply_packed text,
        status text,
        started_at timestamptz,
        ended_at timestamptz,
        error_json text,
        result_packed text,
        resumable boolean not null default false
      );
      create index on scheduler.executions (number);
      create index on scheduler.executions (workflow_id, number);
      create unique index on scheduler.executions (workflow_id, idempotency_key) where idempotency_key is not null;

      -- The runs of one workflow and kind share a lane. Locking its row puts their admissions in order.
      create table scheduler.lanes (
        lane text primary key,
        concurrency bigint not null
      );

      create sequence scheduler.epochs;

      -- One row for each run that is owed something: from its submission until the collector has its whole trace.
      create table scheduler.active (
        execution_id uuid primary key,
        number bigint not null,
        lane text,
        state text not null check (state in ('queued', 'ready', 'leased', 'parked', 'paused', 'tracing')),
        since timestamptz not null default now(),
        wake_at timestamptz,
        holds_slot boolean not null default false,
        woken boolean not null default false,
        epoch bigint not null default 0,
        commits int not null default 0,
        deaths int not null default 0,
        has_mail boolean not null default false,
        wanted text check (wanted in ('pause', 'cancel')),
        retrace boolean not null default false,
        undelivered boolean not null default false,
        started_at timestamptz,
        done int not null default 0,
        trace_logs int
      ) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 2000, autovacuum_vacuum_cost_delay = 0);
      create index on scheduler.active (lane, woken desc, number) where state = 'queued';
      create index on scheduler.active (lane) where holds_slot;
      create index on scheduler.active (wake_at) where state = 'parked';
      create index on scheduler.active (state, since) where state in ('ready', 'leased', 'tracing');

      create table scheduler.journal (
        execution_id uuid,
        number int,
        entries_packed text not null,
        primary key (execution_id, number)
      );

      create table scheduler.inbox (
        execution_id uuid,
        id bigint generated always as identity,
        body_json text not null,
        primary key (execution_id, id)
      );

      create table scheduler.waits (
        execution_id uuid,
        task text,
        number bigint generated always as identity,
        node_id text not null,
        attempt int not null,
        approvers text[],
        question_json text not null,
        subject_packed text,
        since timestamptz not null default now(),
        deadline timestamptz,
        primary key (execution_id, task)
      );

      create index on scheduler.waits (number);

      -- Failed runs whose settings.onFailure is still to be started. Written with the failure, so none is missed.
      create table scheduler.failures (
        execution_id uuid,
        trace_logs int,
        handler_json text not null,
        error_json text not null,
        due_at timestamptz not null default now(),
        primary key (execution_id, trace_logs)
      );

      create table scheduler.chunks (
        execution_id uuid,
        hash text,
        position int,
        bytes bytea not null,
        last boolean not null,
        created_at timestamptz not null default now(),
        primary key (execution_id, hash, position)
      );
      -- Compressing megabytes with pglz would cost more time than the commit.
      alter table scheduler.chunks alter bytes set storage external;

      create table scheduler.files (
        id text primary key,
        execution_id uuid not null,
        hash text not null,
        info_json text not null
      );
      create index on scheduler.files (execution_id);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      drop table scheduler.programs, scheduler.executions, scheduler.lanes, scheduler.active, scheduler.journal,
        scheduler.inbox, scheduler.waits, scheduler.failures, scheduler.chunks, scheduler.files;
      drop sequence scheduler.epochs;
    `);
  }
}
