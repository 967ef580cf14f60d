import { ConfigError } from './config.js';
import { Log } from './log.js';
import type { ServiceDefinition } from './service-definition.js';
import { startService } from './start-service.js';

/** Under the 30 s that Kubernetes gives a pod to stop. */
const STOP_TIMEOUT_MS = 25_000;

/** A service's entry point: runs it as this process until SIGTERM or SIGINT. */
export async function runService(definition: ServiceDefinition): Promise<void> {
  const log = new Log(definition.name, 'info');
  const signalled = new Promise((resolve) => process.on('SIGTERM', resolve).on('SIGINT', resolve));
  try {
    const service = await startService(definition, process.env);
    await signalled;
    setTimeout(() => {
      log.error('did not stop in time');
      process.exit(1);
    }, STOP_TIMEOUT_MS).unref();
    await service.stop();
    log.info('stopped');
  } catch (error) {
    log.error(`cannot run: ${(error as Error).message}`);
    process.exitCode = error instanceof ConfigError ? 2 : 1;
  }
}
