import { spawn } from 'node:child_process';
import { NodeError } from '@greenroom/engine';
import { LIMITS, theLimit } from '@greenroom/workflow';
import { endGroup } from '../wire/process-group.js';

/** Speech programs log at length, and say what went wrong last. */
const COMPLAINT_LENGTH = 500;

interface Invocation {
  readonly command: string;
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string>> | undefined;
  readonly input: string | Uint8Array;
}

/** Gives its standard output. It has no shell and none of the service's secrets, and nothing that it starts outlives it. */
export async function runProgram({ command, args, env, input }: Invocation, signal: AbortSignal): Promise<Buffer> {
  signal.throwIfAborted();
  const { PATH, HOME, LANG } = process.env;
  const child = spawn(command, args, { env: { PATH, HOME, LANG, ...env }, detached: true });
  const done = new AbortController();
  try {
    return await new Promise<Buffer>((resolve, reject) => {
      const refuse = (message: string): void => reject(new NodeError(message, { permanent: true }));
      const output: Buffer[] = [];
      let [size, complaint] = [0, ''];
      signal.addEventListener('abort', () => reject(signal.reason as Error), { signal: done.signal });
      child.on('error', ({ code }: NodeJS.ErrnoException) =>
        refuse(`${command} cannot be started (${code ?? 'no reason given'})`),
      );
      child.on('close', (status, killer) => {
        if (status === 0) return resolve(Buffer.concat(output));
        reject(
          new NodeError(
            `${command} ended with ${killer ?? `status ${status ?? 0}`}: ${complaint.trim() || 'it said nothing'}`,
          ),
        );
      });
      child.stderr
        .setEncoding('utf8')
        .on('data', (text: string) => (complaint = (complaint + text).slice(-COMPLAINT_LENGTH)));
      child.stdout.on('data', (piece: Buffer) => {
        size += piece.length;
        if (size <= LIMITS.fileBytes) output.push(piece);
        else refuse(`it wrote more than ${theLimit('fileBytes')}`);
      });
      // A program that has gone is reported by `close`.
      child.stdin.on('error', () => undefined).end(input);
    });
  } finally {
    done.abort();
    endGroup(child.pid);
  }
}
