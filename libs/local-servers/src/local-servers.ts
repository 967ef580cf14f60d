import { join, resolve } from 'node:path';
import { contextOf, type StartOptions } from './options.js';
import { claimFolder } from './servers/data-folder.js';
import { startNats } from './servers/nats.js';
import { startPostgres } from './servers/postgres.js';
import type { LocalServer } from './servers/server.js';
import { LocalServerError } from './system/local-server-error.js';

export interface LocalServersOptions extends StartOptions {
  dataDir: string;
}

export interface LocalServers {
  databaseUrl: string;
  natsUrl: string;
  /** Stops the servers that were started here, and frees the data folder. */
  stop(): Promise<void>;
}

/** Provides PostgreSQL and NATS: the configured ones, or else private ones that keep their data in `dataDir`. */
export async function startLocalServers(options: LocalServersOptions): Promise<LocalServers> {
  const context = contextOf(options);
  const dataDir = resolve(options.dataDir);
  const lock = await claimFolder(dataDir);
  const started: LocalServer[] = [];

  async function provide(configured: string | undefined, start: () => Promise<LocalServer>): Promise<string> {
    if (configured) return configured;
    const server = await start();
    started.push(server);
    return server.url;
  }

  async function stop(): Promise<void> {
    await Promise.all(started.map((server) => server.stop()));
    await lock.release();
  }

  const urls = [
    provide(context.env.DATABASE_URL, () => startPostgres(join(dataDir, 'postgres'), context)),
    provide(context.env.NATS_URL, () => startNats(join(dataDir, 'nats'), context)),
  ] as const;
  const failures = (await Promise.allSettled(urls)).flatMap((url) =>
    url.status === 'rejected' ? [url.reason as unknown] : [],
  );
  if (failures.length > 0) {
    await stop();
    context.signal.throwIfAborted();
    throw LocalServerError.joining(failures);
  }
  return { databaseUrl: await urls[0], natsUrl: await urls[1], stop };
}
