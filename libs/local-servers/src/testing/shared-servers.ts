import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startLocalServers } from '../local-servers.js';
import { remove } from '../system/files.js';

const INTERRUPTS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Provides the servers of a whole test run to this process and its children. Returns what takes them away again. */
export async function provideSharedServers(): Promise<() => Promise<void>> {
  const dataDir = await mkdtemp(join(tmpdir(), 'greenroom-test-'));
  const servers = await startLocalServers({
    dataDir,
    onProgress: (message) => console.error(message),
    onFailure: (error) => console.error(error.message),
  }).catch(async (error: unknown) => {
    await remove(dataDir);
    throw error;
  });

  const before = { ...process.env };
  // A test that passed these on to a service would have it write among the user's own data.
  delete process.env.DATABASE_URL;
  delete process.env.NATS_URL;
  process.env.GREENROOM_TEST_DATABASE_URL = servers.databaseUrl;
  process.env.GREENROOM_TEST_NATS_URL = servers.natsUrl;

  async function withdraw(): Promise<void> {
    await servers.stop();
    await remove(dataDir);
    Object.assign(process.env, before);
    for (const signal of INTERRUPTS) process.off(signal, interrupt);
  }

  // Jest skips its teardown when it is interrupted.
  const interrupt = (signal: NodeJS.Signals): void => void withdraw().finally(() => process.kill(process.pid, signal));
  for (const signal of INTERRUPTS) process.on(signal, interrupt);
  return withdraw;
}

export function sharedServers(): { databaseUrl: string; natsUrl: string } {
  const { GREENROOM_TEST_DATABASE_URL: databaseUrl, GREENROOM_TEST_NATS_URL: natsUrl } = process.env;
  if (databaseUrl && natsUrl) return { databaseUrl, natsUrl };
  throw new Error('No servers were started for this test. Its folder must be among those that jest.config.js lists.');
}
