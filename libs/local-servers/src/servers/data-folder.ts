import { randomBytes } from 'node:crypto';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { type FolderLock, tryLock } from '../system/folder-lock.js';
import { LocalServerError, messageOf } from '../system/local-server-error.js';

/** Makes the folder if need be, and keeps every other owner out of it until the lock is released. */
export async function claimFolder(folder: string): Promise<FolderLock> {
  const outcome = await mkdir(folder, { recursive: true, mode: 0o700 })
    .then(() => tryLock(folder))
    .catch((error: unknown) => {
      throw new LocalServerError(`The data folder ${folder} cannot be used: ${messageOf(error)}`, { cause: error });
    });
  if ('release' in outcome) return outcome;
  throw new LocalServerError(
    `The data folder ${folder} is in use by process ${outcome.pid}. Stop that process, or choose another folder.`,
  );
}

export const newPassword = (): string => randomBytes(24).toString('hex');

/** Writes a file that only its owner can read, whole or not at all. */
export async function writeSecret(file: string, text: string): Promise<void> {
  await writeFile(`${file}.new`, text, { mode: 0o600, flush: true });
  await rename(`${file}.new`, file);
}
