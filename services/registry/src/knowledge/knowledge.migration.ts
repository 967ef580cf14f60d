import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Knowledge1798700000200 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      -- A revision is new at every change, so that a replica can tell whether what it has indexed is current.
      create table registry.knowledge_bases (
        name text primary key,
        revision uuid not null default gen_random_uuid(),
        passages int not null default 0,
        bytes int not null default 0,
        updated_at timestamptz not null default now()
      );
      create table registry.knowledge_documents (
        base text not null references registry.knowledge_bases on delete cascade,
        id_json text not null,
        revision uuid not null default gen_random_uuid(),
        passages int not null,
        bytes int not null,
        document_json text not null,
        updated_at timestamptz not null default now(),
        primary key (base, id_json)
      );
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('drop table registry.knowledge_documents, registry.knowledge_bases');
  }
}
