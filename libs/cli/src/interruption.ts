import { stderr } from './output/terminal.js';

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

/** Turns the first Ctrl-C into an abort, so that the work can end in order. A second one ends the process. */
export async function interruptibly<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const release = (): void => SIGNALS.forEach((name) => process.off(name, interrupt));
  const interrupt = (): void => {
    release();
    stderr.print('Cancelling; press Ctrl-C again to quit at once.');
    controller.abort(new Error('interrupted'));
  };
  SIGNALS.forEach((name) => process.on(name, interrupt));
  try {
    return await work(controller.signal);
  } finally {
    release();
  }
}
