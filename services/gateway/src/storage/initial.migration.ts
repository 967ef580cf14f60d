import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Initial1798700000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      create table gateway.users (
        id uuid primary key,
        email text not null unique,
        name text not null,
        role text not null,
        password_hash text not null,
        disabled boolean not null,
        created_at timestamptz not null default now()
      );

      create table gateway.credentials (
        id uuid primary key,
        kind text not null,
        hash text not null unique,
        user_id uuid references gateway.users on delete cascade,
        name text not null,
        role text not null,
        created_at timestamptz not null default now(),
        expires_at timestamptz,
        revoked_at timestamptz,
        check (kind = 'key' or (user_id is not null and expires_at is not null))
      );
      create index on gateway.credentials (user_id);
      create unique index on gateway.credentials (name) where user_id is null;

      create table gateway.password_attempts (
        scope text not null,
        subject text not null,
        count integer not null,
        resets_at timestamptz not null,
        primary key (scope, subject)
      );
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('drop table gateway.password_attempts, gateway.credentials, gateway.users');
  }
}
