import { readFile } from 'node:fs/promises';
import { run } from './run.js';

/** The words that a process was started with; none if it has ended, even while it waits to be reaped. */
export async function commandLineOf(pid: number): Promise<string[]> {
  // Slim Linux images have no ps, and other systems have no /proc.
  const reading =
    process.platform === 'linux'
      ? readFile(`/proc/${pid}/cmdline`, 'utf8')
      : run('ps', ['-ww', '-o', 'args=', '-p', String(pid)]);
  return (await reading.catch(() => '')).split(/[\0\s]/).filter(Boolean);
}
