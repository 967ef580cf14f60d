import { chmod, lstat, mkdir } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { LocalServerError } from '../system/local-server-error.js';

/** Makes and returns the folder for the fetched copies of one program. */
export async function cacheFolder(name: string, env: NodeJS.ProcessEnv): Promise<string> {
  if (env.GREENROOM_CACHE_DIR) return makeReadable(resolve(env.GREENROOM_CACHE_DIR, name));
  try {
    return await makeReadable(join(usualCache(env), 'greenroom', name));
  } catch {
    return makeReadable(join(await cacheWithoutHome(), name));
  }
}

function usualCache(env: NodeJS.ProcessEnv): string {
  // Not root's home, which the account that runs PostgreSQL for root cannot enter.
  if (process.getuid?.() === 0) return '/var/cache';
  return resolve(env.HOME ?? homedir(), env.XDG_CACHE_HOME || '.cache');
}

/** Programs are run from here and anyone can make a folder of this name, so it must be the user's alone. */
async function cacheWithoutHome(): Promise<string> {
  const uid = process.getuid?.();
  const folder = await makeReadable(join(tmpdir(), `greenroom-cache-${String(uid)}`));
  const found = await lstat(folder);
  if (found.isDirectory() && found.uid === uid && (found.mode & 0o022) === 0) return folder;
  throw new LocalServerError(`${folder} can be changed by another user`);
}

/** The folders that this makes can be entered by all, whatever the umask. Those that exist stay as they are. */
async function makeReadable(folder: string): Promise<string> {
  const first = await mkdir(folder, { recursive: true, mode: 0o755 });
  for (let made = folder; first && made.startsWith(first); made = dirname(made)) await chmod(made, 0o755);
  return folder;
}
