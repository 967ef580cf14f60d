import { existsSync } from 'node:fs';
import { open, stat } from 'node:fs/promises';
import type { Account } from '../binaries/locate.js';
import { LocalServerError } from '../system/local-server-error.js';
import { run, type RunOptions } from '../system/run.js';

/** PostgreSQL refuses to run as root. For root, this is who runs it: the data's owner, else `postgres` or `nobody`. */
export async function accountFor(data: string): Promise<Account | undefined> {
  if (process.getuid?.() !== 0) return undefined;
  if (!existsSync(data)) return unprivilegedAccount();
  const { uid, gid } = await stat(data);
  if (uid !== 0) return { uid, gid };
  // Root has copied the folder, or restored it from a backup.
  const account = await unprivilegedAccount();
  await handOver(data, account);
  return account;
}

export async function handOver(folder: string, account: Account | undefined): Promise<void> {
  if (account) await run('chown', ['-R', `${account.uid}:${account.gid}`, folder]);
}

export async function unprivilegedAccount(): Promise<Account> {
  for (const user of ['postgres', 'nobody']) {
    const ids = /uid=(\d+).*? gid=(\d+)/.exec(await run('id', [user]).catch(() => ''));
    if (ids) return { uid: Number(ids[1]), gid: Number(ids[2]) };
  }
  throw new LocalServerError(
    'PostgreSQL does not run as root, and there is no user named postgres or nobody. Add one, or run as another user.',
  );
}

/**
 * Starts a program on a folder that is the account's own, though the folders above it may be closed to it.
 *
 * On Linux the program inherits the folder already open, and names it by its descriptor. That path leads straight in,
 * so nothing above has to be opened up, and the account gains nothing else.
 */
export async function enter<T>(
  folder: string,
  account: Account | undefined,
  start: (path: string, options: RunOptions) => Promise<T>,
): Promise<T> {
  if (!account || process.platform !== 'linux') return start(folder, { cwd: '/', ...account });
  const handle = await open(folder, 'r');
  try {
    return await start('/proc/self/fd/3', { cwd: '/', inherit: [handle.fd], ...account });
  } finally {
    await handle.close();
  }
}
