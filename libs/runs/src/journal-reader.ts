import type { scheduler } from '@greenroom/contracts';
import type { Entry } from '@greenroom/engine';
import type { Rpc } from '@greenroom/platform';
import type { Packer } from './values/packer.js';
import type { Unpacker } from './values/unpacker.js';

/** A commit's entries as the journal stores them: one packed entry a line. */
export function packEntries(packer: Packer, entries: readonly Entry[]): string | undefined {
  return entries.length > 0 ? entries.map((entry) => packer.pack(entry)).join('\n') : undefined;
}

export async function readJournal(
  client: Pick<Rpc<scheduler.SchedulerServiceService>, 'readJournal'>,
  unpacker: Unpacker,
  executionId: string,
): Promise<Entry[]> {
  const entries: Entry[] = [];
  for (let fromCommit: number | undefined = 0; fromCommit !== undefined;) {
    const page: scheduler.ReadJournalResponse = await client.readJournal({ executionId, fromCommit });
    for (const line of page.entriesPacked.flatMap((commit) => commit.split('\n')))
      entries.push(await unpacker.unpack<Entry>(line));
    fromCommit = page.nextCommit;
  }
  return entries;
}
