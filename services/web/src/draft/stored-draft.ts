import type { JsonObject } from '@greenroom/workflow/values';
import { tagged, type Reply } from '../api/client';
import type { Workflow } from '../api/types';

/** A draft as the server has it. */
export interface StoredDraft {
  readonly document: JsonObject;
  readonly tag: string;
  readonly deployedVersion: number | null;
}

export async function readDraft(id: string, signal?: AbortSignal): Promise<StoredDraft> {
  return storedOf(await tagged('GET /workflows/{id}', { id, signal }));
}

/** Refused with 412 unless the server's draft still has that tag. */
export async function writeDraft(id: string, document: JsonObject, tag: string): Promise<StoredDraft> {
  return storedOf(
    await tagged('PUT /workflows/{id}', { id, body: document as Workflow, headers: { 'if-match': tag } }),
  );
}

function storedOf({ reply, tag }: { reply: Reply<'GET /workflows/{id}'>; tag: string }): StoredDraft {
  const { id, deployedVersion, createdAt, updatedAt, problems, ...document } = reply;
  return { document, tag, deployedVersion };
}
