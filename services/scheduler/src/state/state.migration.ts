import type { MigrationInterface, QueryRunner } from 'typeorm';

export class NodeState1798700000020 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      -- A key's value is that of its newest row. Names have no greatest length, so the index holds their hashes.
      create table scheduler.node_state (
        store_hash text,
        key_hash text,
        version bigint generated always as identity,
        execution_id uuid not null,
        key_json text not null,
        -- Null for a key that the run deleted.
        value_json text,
        -- Of a session's turn, which a rerun may take back: the session, and the rows before it are kept.
        session_id uuid,
        primary key (store_hash, key_hash, version)
      );
      create index on scheduler.node_state (session_id) where session_id is not null;
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('drop table scheduler.node_state');
  }
}
