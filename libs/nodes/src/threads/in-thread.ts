import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import pLimit from 'p-limit';

const MEMORY_MB = 512;
const atOnce = pLimit(2);

/**
 * For a job that can take any amount of time and memory: it gets a thread that can be ended.
 * Gives the script's first message, or rejects with what it throws. `seconds` do not count the wait for a thread.
 */
export function inThread(script: string, workerData: unknown, signal: AbortSignal, seconds?: number): Promise<unknown> {
  return atOnce(async () => {
    signal.throwIfAborted();
    const limit = seconds === undefined ? undefined : AbortSignal.timeout(seconds * 1_000);
    const resourceLimits = { maxOldGenerationSizeMb: MEMORY_MB };
    const worker = new Worker(script, { workerData, env: {}, execArgv: [], resourceLimits });
    try {
      const options = { signal: limit ? AbortSignal.any([signal, limit]) : signal };
      return ((await once(worker, 'message', options)) as unknown[])[0];
    } catch (error) {
      throw limit?.aborted ? new Error(`it takes more than ${seconds ?? 0} s`) : error;
    } finally {
      await worker.on('error', () => undefined).terminate();
    }
  });
}
