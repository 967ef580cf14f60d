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
        resumable boolean not null default false,
        input_tokens bigint not null default 0,
        output_tokens bigint not null default 0,
        cost numeric not null default 0
      );
      create index on scheduler.executions (number) where resumable;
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

      -- Each execution has a row in exactly one of active, unfiled and history, and moves through them in that order.
      create table scheduler.unfiled (
        execution_id uuid primary key
      ) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 2000, autovacuum_vacuum_cost_delay = 0);

      -- What runs are searched by. It is written in bulk after they end, so that no run waits for its indexes.
      create table scheduler.history (
        id uuid primary key,
        number bigint not null,
        workflow_id uuid not null,
        kind text not null,
        trigger text not null,
        trigger_type text not null,
        started_by text not null,
        status text not null,
        created_at timestamptz not null,
        ended_at timestamptz not null,
        duration_ms bigint not null,
        input_tokens bigint not null,
        output_tokens bigint not null,
        cost numeric not null
      );
      create index on scheduler.history (created_at);
      create index on scheduler.history (workflow_id, created_at);
      create index on scheduler.history (workflow_id, created_at) where status <> 'completed';
      create index on scheduler.history (status, created_at);
      create index on scheduler.history (kind, created_at);
      create index on scheduler.history (trigger, created_at);
      create index on scheduler.history (trigger_type, created_at);
      create index on scheduler.history (started_by, created_at) where started_by <> '';
      create index on scheduler.history (ended_at);

      -- The sums of history for each day, hour and minute.
      create table scheduler.tallies (
        workflow_id uuid,
        width int,
        minute int,
        kind text,
        trigger text,
        trigger_type text,
        started_by text,
        status text,
        runs bigint not null,
        input_tokens bigint not null,
        output_tokens bigint not null,
        cost numeric not null,
        primary key (workflow_id, width, minute, kind, trigger, trigger_type, started_by, status)
      ) with (fillfactor = 80);
      create index on scheduler.tallies (width, minute);

      -- Likewise, a histogram of the completed runs.
      create table scheduler.durations (
        workflow_id uuid,
        width int,
        minute int,
        bin bigint,
        runs bigint not null,
        total_ms bigint not null,
        fastest_ms bigint not null,
        slowest_ms bigint not null,
        primary key (workflow_id, width, minute, bin)
      ) with (fillfactor = 80);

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
      create index on scheduler.chunks (created_at) where position = 0;
      -- Compressing megabytes with pglz would cost more time than the commit.
      alter table scheduler.chunks alter bytes set storage external;

      create table scheduler.files (
        id text primary key,
        execution_id uuid not null,
        hash text not null,
        info_json text not null
      );
      create index on scheduler.files (execution_id);

      -- The runs that were given a file, or read it. It outlives its own execution for their sake.
      create table scheduler.file_uses (
        file_id text references scheduler.files,
        execution_id uuid references scheduler.executions on delete cascade,
        primary key (file_id, execution_id)
      );
      create index on scheduler.file_uses (execution_id);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      drop table scheduler.programs, scheduler.executions, scheduler.lanes, scheduler.active, scheduler.journal,
        scheduler.inbox, scheduler.waits, scheduler.failures, scheduler.chunks, scheduler.files, scheduler.file_uses,
        scheduler.unfiled, scheduler.history, scheduler.tallies, scheduler.durations;
      drop sequence scheduler.epochs;
    `);
  }
}
