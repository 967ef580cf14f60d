import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Initial1798700000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      create table sessions.sessions (
        id uuid primary key,
        workflow_id uuid not null,
        mode text not null,
        info_json text not null,
        key_hash text,
        created_at timestamptz not null default now(),
        touched_at timestamptz not null default now(),
        -- Grows with each change. A change is stored only if it was made to the newest version.
        version int not null default 0,
        state_json text not null
      ) with (fillfactor = 70);
      create index on sessions.sessions (workflow_id, created_at);
      create index on sessions.sessions (created_at);

      -- The sessions that have a turn running, each with when its replica counts as gone.
      create table sessions.leases (
        session_id uuid primary key references sessions.sessions on delete cascade,
        until timestamptz not null
      ) with (fillfactor = 50, autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 2000);

      -- A column that a change does not mention stays as it is, so any but the key may be null in the row that brings it.
      create table sessions.turns (
        session_id uuid references sessions.sessions on delete cascade,
        id uuid,
        number int,
        message_json text,
        accepted_at timestamptz,
        started_at timestamptz,
        ended_at timestamptz,
        ending_json text,
        speech_json text,
        primary key (session_id, id)
      );

      create table sessions.events (
        session_id uuid,
        seq int,
        type text not null,
        event_json text not null,
        primary key (session_id, seq)
      );
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('drop table sessions.events, sessions.turns, sessions.leases, sessions.sessions');
  }
}
