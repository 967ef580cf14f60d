import { catalog, createIo } from '@greenroom/nodes';
import { recordRun, type PastRun, type RecordOptions } from '@greenroom/regression';
import type { TestCase } from '@greenroom/scoring';
import { knowledgeIn } from '../backend/offline-knowledge.js';
import { runOffline } from '../backend/offline-run.js';

/** Rehearses in this process. `files` are the bytes of the run's files, by id. */
export async function recordOffline(
  past: PastRun,
  files: ReadonlyMap<string, Uint8Array>,
  options: RecordOptions,
  signal: AbortSignal,
): Promise<TestCase> {
  const surroundings = {
    io: createIo(),
    uploads: new Map(),
    connections: () => Promise.resolve([]),
    knowledge: () => knowledgeIn('.'),
  };
  const nobody = { signal, onLog: () => undefined, saveFile: async () => {}, ask: async () => {} };
  try {
    return await recordRun(
      past,
      {
        catalog,
        rehearse: (start) => runOffline({ kind: 'test', program: past.program, ...start }, surroundings, nobody),
      },
      { ...options, readFile: (id) => Promise.resolve(files.get(id)) },
    );
  } finally {
    await surroundings.io.close();
  }
}
