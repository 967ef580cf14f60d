import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { globSync } from 'glob';
import type { Program } from './program.js';

/** A place where a program may be. */
export interface Candidate {
  folder: string;
  /** Folders of shared libraries that the system does not know of. */
  libraries: string[];
}

const COMMON_HOMES = ['bin', 'usr/bin', 'usr/sbin', 'usr/local/bin', 'usr/local/sbin', 'opt/homebrew/bin'];

export const newestFirst = (a: string, b: string): number => b.localeCompare(a, 'en', { numeric: true });

const foldersIn = (list = ''): string[] => list.split(delimiter).filter((folder) => isAbsolute(folder));

export const onPath = (command: string, env: NodeJS.ProcessEnv): string | undefined =>
  foldersIn(env.PATH)
    .map((folder) => join(folder, command))
    .find((file) => existsSync(file));

/** Copies installed on this machine: those on PATH, then those where packages put them. */
export function installedCandidates(program: Program, env: NodeJS.ProcessEnv): Candidate[] {
  const folders =
    env.GREENROOM_SERVER_PATH === undefined
      ? [...foldersIn(env.PATH), ...homesUnder('/', program)]
      : foldersIn(env.GREENROOM_SERVER_PATH);
  return candidatesIn(folders, program, []);
}

/** Copies in a folder that packages were unpacked into. */
export function unpackedCandidates(program: Program, root: string): Candidate[] {
  const libraries = ['lib/*-linux-*', 'usr/lib/*-linux-*', ...(program.libraries ?? [])].flatMap((pattern) =>
    expand(root, pattern),
  );
  return candidatesIn(homesUnder(root, program), program, libraries);
}

const homesUnder = (root: string, program: Program): string[] =>
  [...program.homes, ...COMMON_HOMES].flatMap((home) => expand(root, home));

const expand = (root: string, pattern: string): string[] =>
  globSync(pattern, { cwd: root, absolute: true }).sort(newestFirst);

function candidatesIn(folders: string[], program: Program, libraries: string[]): Candidate[] {
  const needed = [program.command, ...program.companions, ...(program.parts ?? [])];
  const complete = folders.filter((folder) => needed.every((name) => existsSync(join(folder, name))));
  return [...new Set(complete)].map((folder) => ({ folder, libraries }));
}
