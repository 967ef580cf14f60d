import { createReadStream } from 'node:fs';
import { basename } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { NodeError } from '@greenroom/engine';
import { readDataset } from '@greenroom/nodes';
import type { Dataset } from '@greenroom/scoring';
import { LIMITS, MIB } from '@greenroom/workflow';
import { Unusable, unusablePath } from '../exit.js';

/** The data set with the rows of the file at `path`, which is how a server gets them too. Rejects with Unusable. */
export async function loadDataset(path: string, dataset: Dataset): Promise<Dataset> {
  const bytes = await buffer(createReadStream(path, { end: LIMITS.valueBytes })).catch((error: unknown) => {
    throw unusablePath(path, error);
  });
  if (bytes.length > LIMITS.valueBytes)
    throw new Unusable([`${path}: larger than the limit of ${LIMITS.valueBytes / MIB} MiB`]);
  return readDataset({ name: basename(path), mediaType: '', bytes }, dataset).catch((error: unknown) => {
    throw error instanceof NodeError ? new Unusable([error.message]) : error;
  });
}
