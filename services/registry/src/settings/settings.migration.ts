import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Settings1798700000201 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query('create table registry.settings (key text primary key, value_json text not null)');
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('drop table registry.settings');
  }
}
