import { Log } from '../src/index.js';

/** A log that keeps its warnings and errors, as `message: cause`. */
export class KeptLog extends Log {
  lines = [];

  constructor() {
    super('test', 'silent');
  }

  warn(message, error) {
    this.lines.push(`${message}: ${error?.message}`);
  }

  error(message, error) {
    this.warn(message, error);
  }
}

/** A promise, and what resolves it. */
export function gate() {
  let open;
  return { opened: new Promise((resolve) => (open = resolve)), open };
}
