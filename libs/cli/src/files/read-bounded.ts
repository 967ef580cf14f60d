import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { LIMITS, theLimit, type LimitName } from '@greenroom/workflow';
import { Unusable, unusablePath } from '../exit.js';

/** Reads a file of up to `times` the limit. Rejects with Unusable. */
export async function readBounded(path: string, limit: LimitName, times = 1): Promise<Buffer> {
  const most = times * LIMITS[limit];
  // A stream, because a pipe has no size to ask for.
  const read = async (): Promise<Buffer> => buffer(createReadStream(path, { end: most }));
  const bytes = await read().catch((error: unknown) => {
    throw unusablePath(path, error);
  });
  if (bytes.length > most) throw new Unusable([`${path}: larger than ${theLimit(limit, times)}`]);
  return bytes;
}
