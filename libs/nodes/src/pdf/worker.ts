import { parentPort, workerData } from 'node:worker_threads';
import type { Composition } from './compose.js';

export type Order = { readonly job: 'read'; readonly bytes: Uint8Array } | ({ readonly job: 'write' } & Composition);

export interface Results {
  read: string[];
  write: Uint8Array;
}

export type Report = { readonly result: Results[keyof Results] } | { readonly fault: string };

async function perform(order: Order): Promise<Results[keyof Results]> {
  if (order.job === 'write') return (await import('./compose.js')).compose(order);
  const { extractText, getDocumentProxy } = await import('unpdf');
  const document = await getDocumentProxy(new Uint8Array(order.bytes), { verbosity: 0 });
  return (await extractText(document)).text;
}

const report: Report = await perform(workerData as Order).then(
  (result) => ({ result }),
  (error: unknown) => {
    const { name, message } = error as Error;
    return { fault: name === 'PasswordException' ? 'it is protected by a password' : message };
  },
);
parentPort?.postMessage(report);
