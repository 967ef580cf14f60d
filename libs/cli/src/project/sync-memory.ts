import { existsSync } from 'node:fs';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { encode } from '@greenroom/workflow';
import { z } from 'zod';
import { Unusable, unusablePath } from '../exit.js';
import { SourceFile } from '../files/source-file.js';

const memorySchema = z.array(
  z.object({
    server: z.string(),
    id: z.string(),
    file: z.string(),
    parts: z.array(z.tuple([z.string(), z.string()])).describe('The fingerprint of each, by its key'),
  }),
);
type Memory = z.output<typeof memorySchema>;

/**
 * What each workflow and case was when the files and a server last agreed on it, which tells whose edit a difference is.
 * It is kept beside the workflow's file, so that it does not matter where a command is run from.
 */
export class SyncMemory {
  private readonly memories = new Map<string, Memory>();

  constructor(private readonly server: string) {}

  /** The workflow that a file was last synced with. */
  async idOf(path: string): Promise<string | undefined> {
    return (await this.beside(path)).find(({ server, file }) => server === this.server && file === basename(path))?.id;
  }

  async recall(path: string, workflowId: string): Promise<Map<string, string>> {
    return new Map(
      (await this.beside(path)).find(({ server, id }) => server === this.server && id === workflowId)?.parts,
    );
  }

  async remember(path: string, workflowId: string, parts: ReadonlyMap<string, string>): Promise<void> {
    const entry = { server: this.server, id: workflowId, file: basename(path), parts: [...parts] };
    const others = (await this.beside(path)).filter(
      ({ server, id, file }) => server !== entry.server || (id !== entry.id && file !== entry.file),
    );
    const memory = [...others, entry];
    const home = homeOf(path);
    this.memories.set(home, memory);
    try {
      await mkdir(dirname(home), { recursive: true });
      await writeFile(`${home}.${process.pid}`, `${encode(memory)}\n`);
      await rename(`${home}.${process.pid}`, home);
    } catch (error) {
      throw unusablePath(home, error);
    }
  }

  private async beside(path: string): Promise<Memory> {
    const home = homeOf(path);
    const memory = this.memories.get(home) ?? (existsSync(home) ? await read(home) : []);
    this.memories.set(home, memory);
    return memory;
  }
}

function homeOf(path: string): string {
  return join(resolve(dirname(path)), '.greenroom', 'sync.json');
}

async function read(home: string): Promise<Memory> {
  const { data } = memorySchema.safeParse((await SourceFile.read(home)).document);
  if (!data) throw new Unusable([`${home}: not as Greenroom wrote it; delete it`]);
  return data;
}
