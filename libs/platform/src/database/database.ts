import type { Pool, PoolClient } from 'pg';
import { DataSource, type DataSourceOptions } from 'typeorm';
import type { Metrics } from '../metrics/metrics.js';
import type { DatabaseConfig } from '../service/config.js';
import type { Log } from '../service/log.js';

/** A service's own schema. */
export interface Storage {
  readonly schema: string;
  readonly migrations: DataSourceOptions['migrations'];
  readonly entities?: DataSourceOptions['entities'];
}

/** The pool, or one transaction. Tables are named with their schema. */
export interface Sql {
  query<Row = unknown>(text: string, values?: readonly unknown[]): Promise<Row[]>;
}

/** TypeORM for migrations and entities, and its pool for hand-written SQL. */
export class Database implements Sql {
  private readonly pool: Pool;

  private constructor(readonly orm: DataSource) {
    this.pool = (orm.driver as unknown as { master: Pool }).master;
    // A connection that fails while it is checked out also fails its query, which is where that is handled.
    const ignore = (): void => undefined;
    this.pool.on('acquire', (client) => client.off('error', ignore).on('error', ignore));
  }

  /** Connects, and brings the schema up to date. */
  static async open({ schema, migrations, entities }: Storage, config: DatabaseConfig, log: Log): Promise<Database> {
    const orm = new DataSource({
      type: 'postgres',
      url: config.DATABASE_URL,
      applicationName: `greenroom ${schema}`,
      poolSize: config.GREENROOM_DATABASE_POOL_SIZE,
      connectTimeoutMS: 10_000,
      installExtensions: false,
      // The default logger prints a failed migration as plain text, among the JSON lines that already report it.
      logger: 'debug',
      poolErrorHandler: (error: unknown) => log.warn('lost a connection to PostgreSQL', error),
      // A replica that freezes inside a transaction must not keep its locks from the others.
      extra: { idle_in_transaction_session_timeout: 10_000, keepAlive: true },
      schema,
      migrations,
      entities,
    });
    await orm.initialize().catch((error: unknown) => {
      // For a host with several addresses, Node's error has a code and no message.
      const { message, code = 'unknown cause' } = error as NodeJS.ErrnoException;
      throw new Error(`PostgreSQL at DATABASE_URL cannot be reached: ${message || code}`);
    });
    const database = new Database(orm);
    await database.migrate(schema).catch(async (error: unknown) => {
      await database.close();
      throw error;
    });
    return database;
  }

  query<Row = unknown>(text: string, values?: readonly unknown[]): Promise<Row[]> {
    return rowsOf(this.pool, text, values);
  }

  async transaction<Result>(work: (sql: Sql) => Promise<Result>): Promise<Result> {
    const client = await this.pool.connect();
    let broken = false;
    try {
      await client.query('begin');
      const result = await work({ query: (text, values) => rowsOf(client, text, values) });
      // After a failed statement whose error `work` caught, PostgreSQL answers a commit by rolling back, with no error.
      const { command } = await client.query('commit');
      if (command !== 'COMMIT') throw new Error('the transaction was rolled back, since a statement in it failed');
      return result;
    } catch (error) {
      await client.query('rollback').catch(() => (broken = true));
      throw error;
    } finally {
      client.release(broken);
    }
  }

  measure(metrics: Metrics): void {
    const { pool } = this;
    metrics.gauge('database_connections', 'Connections in the pool', ['state'], () => [
      [{ state: 'busy' }, pool.totalCount - pool.idleCount],
      [{ state: 'idle' }, pool.idleCount],
    ]);
    metrics.gauge('database_waiting_queries', 'Queries that wait for a connection', [], () => [
      [{}, pool.waitingCount],
    ]);
  }

  close(): Promise<void> {
    return this.orm.destroy();
  }

  /** Replicas that start together take turns. */
  private async migrate(schema: string): Promise<void> {
    const client = await this.pool.connect();
    try {
      await client.query('select pg_advisory_lock(hashtext($1))', [`greenroom migrations ${schema}`]);
      // `if not exists` would still need the right to create schemas, which a service's own role need not have.
      const { rowCount } = await client.query('select from pg_namespace where nspname = $1', [schema]);
      if (rowCount === 0) await client.query(`create schema ${client.escapeIdentifier(schema)}`);
      await this.orm.runMigrations({ transaction: 'all' });
    } finally {
      client.release(true);
    }
  }
}

async function rowsOf<Row>(client: Pool | PoolClient, text: string, values?: readonly unknown[]): Promise<Row[]> {
  return (await client.query(text, values as unknown[] | undefined)).rows as Row[];
}
