import { deepEqual, type JsonObject } from '@greenroom/workflow/values';
import { createContext, use } from 'react';
import { createStore, useStore, type StoreApi } from 'zustand';
import { isRefusal } from '../api/client';
import { queryClient } from '../api/queries';
import { edited, redone, undone, type History } from './history';
import { readDraft, writeDraft, type StoredDraft } from './stored-draft';

/** The workflow that is being edited. It outlives a change of tab. */
export interface Draft extends History {
  readonly id: string;
  /** What the edits were made on. */
  readonly base: StoredDraft;
  /** Someone else's save, which stood in the way of ours. */
  readonly conflict?: StoredDraft;
  readonly edit: (document: JsonObject, subject?: string) => void;
  readonly undo: () => void;
  readonly redo: () => void;
  /** Does nothing if there is nothing to save. */
  readonly save: () => Promise<void>;
  /** Saves, and then throws if the server's draft is not the one on the screen, which it then takes up. */
  readonly confirm: () => Promise<void>;
  /** Takes up what the server has now, unless that would lose edits. */
  readonly follow: (stored: StoredDraft) => void;
  readonly resolve: (keep: 'mine' | 'theirs' | 'undecided') => void;
}

export function isDirty({ document, base }: Draft): boolean {
  return !deepEqual(document, base.document);
}

export function draftKey(id: string): string[] {
  return ['draft', id];
}

export function createDraftStore(id: string, stored: StoredDraft): StoreApi<Draft> {
  return createStore<Draft>((set, get) => {
    let saving = Promise.resolve();

    async function write(): Promise<void> {
      const { document, base } = get();
      if (!isDirty(get())) return;
      try {
        const saved = await writeDraft(id, document, base.tag);
        // A read that began before the save would bring the old draft back.
        await queryClient.cancelQueries({ queryKey: draftKey(id) });
        set({ base: { ...saved, document } });
        queryClient.setQueryData(draftKey(id), saved);
      } catch (error) {
        if (isRefusal(error, 412)) set({ conflict: await readDraft(id) });
        throw error;
      }
    }

    return {
      id,
      base: stored,
      document: stored.document,
      past: [],
      future: [],
      edit: (document, subject) => set((draft) => edited(draft, document, subject, Date.now())),
      undo: () => set(undone),
      redo: () => set(redone),
      // One at a time, since each needs the tag that the one before it got.
      save: () => (saving = saving.then(write, write)),
      async confirm() {
        await get().save();
        const latest = await readDraft(id);
        if (latest.tag === get().base.tag) return;
        get().follow(latest);
        throw new Error('someone else has saved this workflow meanwhile; look at their changes first');
      },
      follow(latest) {
        const draft = get();
        if (latest.tag === draft.base.tag) set({ base: { ...latest, document: draft.base.document } });
        // The history goes too: an undo would otherwise take back the other person's edit unseen.
        else if (!isDirty(draft)) set({ base: latest, document: latest.document, past: [], future: [] });
      },
      resolve(keep) {
        const { conflict, edit } = get();
        if (conflict && keep === 'theirs') edit(conflict.document);
        set({ conflict: undefined, ...(conflict && keep !== 'undecided' && { base: conflict }) });
      },
    };
  });
}

export const DraftContext = createContext<StoreApi<Draft> | undefined>(undefined);

export function useDraft(): Draft {
  const store = use(DraftContext);
  if (!store) throw new Error('no workflow is open');
  return useStore(store);
}
