import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Initial1798700000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      create table gateway.api_keys (
        id uuid primary key,
        name text not null,
        role text not null,
        hash text not null unique,
        created_at timestamptz not null default now(),
        revoked_at timestamptz
      );
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('drop table gateway.api_keys');
  }
}
