import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Context } from '../options.js';
import { namesIn } from '../system/files.js';
import { LocalServerError, messageOf } from '../system/local-server-error.js';
import { run } from '../system/run.js';
import type { Source } from './cache.js';
import type { Program } from './program.js';
import { newestFirst, onPath } from './search.js';

type Tool = (command: string, ...args: string[]) => Promise<string>;

/** The C library must be the system's. The rest serve only Debian's own scripts, and a JIT that is turned off. */
const UNWANTED_LIBRARY = /^libc(6|-)|perl|llvm|^libz3/;

/** Unpacks Debian packages into a folder. It needs no privileges, and installs nothing. */
export function apt(program: Program, { env, onProgress, signal }: Context): Source | undefined {
  if (!onPath('apt-get', env) || !onPath('dpkg', env)) return undefined;

  async function download(tool: Tool): Promise<void> {
    const packages = await packagesFor(program, tool);
    onProgress(`Downloading ${packages.join(', ')}`);
    await tool('apt-get', 'download', ...packages);
  }

  async function fetch(root: string, scratch: string): Promise<void> {
    const tool: Tool = (command, ...args) => run(command, args, { cwd: scratch, env: { ...env, LC_ALL: 'C' }, signal });
    try {
      await download(tool);
    } catch {
      // The system's package lists are missing, as in most container images, or name versions that are gone.
      signal.throwIfAborted();
      onProgress(`Reading the package lists for ${program.title}`);
      const config = await privateListsConfig(scratch);
      const withOwnLists: Tool = (command, ...args) => tool(command, '-c', config, ...args);
      // One repository out of reach fails the update, though another may well have the package.
      const update = await withOwnLists('apt-get', 'update', '--error-on=any').then(() => '', messageOf);
      await download(withOwnLists).catch((error: unknown) => {
        throw new LocalServerError(`${messageOf(error)}${update && `\n  Before that, ${update}`}`);
      });
    }
    const archives = (await namesIn(scratch)).filter((name) => name.endsWith('.deb'));
    for (const archive of archives) await tool('dpkg', '-x', archive, root);
  }

  return { name: 'apt-get', fetch };
}

/** The program's newest package, and the shared libraries that installing it would add. */
async function packagesFor(program: Program, tool: Tool): Promise<string[]> {
  const offered = await tool('apt-cache', 'search', '--names-only', program.aptPattern);
  const [name] = (offered.match(/^\S+/gm) ?? [])
    .filter((it) => new RegExp(program.aptPattern).test(it))
    .sort(newestFirst);
  if (!name) throw new LocalServerError('no package offers it');
  const plan = await tool('apt-get', 'install', '--simulate', '--no-install-recommends', name);
  const libraries = plan.match(/(?<=^Inst )lib\S+/gm) ?? [];
  return [name, ...libraries.filter((library) => !UNWANTED_LIBRARY.test(library))];
}

async function privateListsConfig(scratch: string): Promise<string> {
  await mkdir(join(scratch, 'lists', 'partial'), { recursive: true });
  await mkdir(join(scratch, 'archives', 'partial'), { recursive: true });
  const file = join(scratch, 'apt.conf');
  const settings = [
    `Dir::State::Lists "${join(scratch, 'lists')}";`,
    `Dir::Cache "${scratch}";`,
    // The system's hooks act on the system's own lists and cache.
    ...['Pre-Invoke', 'Post-Invoke', 'Post-Invoke-Success'].map((hook) => `#clear APT::Update::${hook};`),
  ];
  await writeFile(file, `${settings.join('\n')}\n`);
  return file;
}
