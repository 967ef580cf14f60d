import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { Unusable, unusablePath } from '../exit.js';
import type { SourceFile } from '../files/source-file.js';

/** Never replaces a file, and never writes through a link. */
export async function createFile(path: string, text: string): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, text, { flag: 'wx' });
  } catch (error) {
    throw unusablePath(path, error);
  }
}

/** Keeps the file's BOM and its kind of line end. Refuses if someone has saved it since it was read. */
export async function replaceText({ path, text: before }: SourceFile, text: string): Promise<void> {
  try {
    const saved = await readFile(path, 'utf8');
    const bom = saved.startsWith('\ufeff') ? '\ufeff' : '';
    if (saved.replace(/\r\n?/g, '\n') !== bom + before)
      throw new Unusable([`${path}: it was changed meanwhile, so it is left as it is`]);
    await writeFile(path, bom + text.replaceAll('\n', /\r\n?|\n/.exec(saved)?.[0] ?? '\n'));
  } catch (error) {
    throw error instanceof Unusable ? error : unusablePath(path, error);
  }
}
