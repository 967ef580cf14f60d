import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startNats, startPostgres } from '@greenroom/local-servers';
import { startReceiver } from './receiver.js';
import { startCluster } from './system.js';

/** Separate processes on a PostgreSQL and a NATS of their own, which a test may therefore break, and a receiver. */
export async function startFaultRig({ replicas, env } = {}) {
  const folder = await mkdtemp(join(tmpdir(), 'greenroom-faults-'));
  const [postgres, nats, receiver] = await Promise.all([
    startPostgres(join(folder, 'postgres')),
    startNats(join(folder, 'nats')),
    startReceiver(),
  ]);
  async function stopServers() {
    await Promise.all([postgres.stop(), nats.stop(), receiver.close()]);
    await rm(folder, { recursive: true, force: true });
  }
  try {
    const cluster = await startCluster({ replicas, env: { DATABASE_URL: postgres.url, NATS_URL: nats.url, ...env } });
    return { ...cluster, postgres, nats, receiver, stop: () => cluster.stop().finally(stopServers) };
  } catch (error) {
    await stopServers();
    throw error;
  }
}

/** What a whole trace says about a run, to compare: each span as `task status`, leaving out those of lost tries. */
export function outline(spans) {
  return spans
    .filter(({ span_type }) => span_type !== 'SYNTHETIC')
    .map(({ metadata, status }) => `${metadata.task ?? 'run'} ${status}`);
}
