import { once } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { NodeError } from '@greenroom/engine';
import pLimit from 'p-limit';
import type { Order, Report, Results } from './worker.js';

const MEMORY_MB = 512;
const atOnce = pLimit(2);

/** A PDF can take any amount of time and memory, so each job gets a thread that can be ended. */
export function inPdfThread<Job extends Order['job']>(
  order: Order & { job: Job },
  signal: AbortSignal,
): Promise<Results[Job]> {
  return atOnce(async () => {
    signal.throwIfAborted();
    const worker = new Worker(createRequire(import.meta.url).resolve('#pdf-worker'), {
      workerData: order,
      env: {},
      execArgv: [],
      resourceLimits: { maxOldGenerationSizeMb: MEMORY_MB },
    });
    try {
      const [report] = (await once(worker, 'message', { signal })) as [Report];
      if ('fault' in report) throw new NodeError(report.fault, { permanent: true });
      return report.result as Results[Job];
    } finally {
      await worker.on('error', () => undefined).terminate();
    }
  });
}
