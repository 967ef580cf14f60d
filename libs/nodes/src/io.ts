import type { Io } from '@greenroom/engine';
import type { AllowedHosts } from './http/guard.js';
import type { HttpClient } from './http/http-client.js';
import { checkAnswer } from './people/check-answer.js';
import { SandboxPool } from './sandbox/pool.js';
import type { Databases } from './sql/databases.js';

export interface IoOptions {
  /** The hosts, as `host` or `host:port`, that may be reached though they are not public. None by default. */
  readonly allowHosts?: AllowedHosts;
  /** What one call of a `function` may use beyond its arguments. 64 by default. */
  readonly functionMemoryMb?: number;
}

export interface NodeIo extends Omit<Io, 'saveFile' | 'readFile'> {
  /** Stops the calls in flight. An idle Io keeps no process alive, closed or not. */
  close(): Promise<void>;
}

/** Loads and starts nothing until a node needs it. */
export function createIo({ allowHosts = [], functionMemoryMb = 64 }: IoOptions = {}): NodeIo {
  const sandboxes = new SandboxPool(functionMemoryMb);
  let client: Promise<HttpClient> | undefined;
  let databases: Promise<Databases> | undefined;
  return {
    checkAnswer,
    runCode: (job, signal) => sandboxes.run(job, signal),
    async http(request, signal) {
      client ??= import('./http/http-client.js').then(({ HttpClient }) => new HttpClient(allowHosts));
      return (await client).send(request, signal);
    },
    async query(statement, caller) {
      databases ??= import('./sql/databases.js').then(({ Databases }) => new Databases());
      return (await databases).query(statement, caller);
    },
    sendMail: async (mail, caller) => (await import('./email/smtp.js')).sendMail(mail, caller),
    async close() {
      await Promise.all([
        sandboxes.close(),
        client?.then((open) => open.close()),
        databases?.then((open) => open.close()),
      ]);
    },
  };
}
