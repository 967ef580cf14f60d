import { createReadStream } from 'node:fs';
import { basename } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { StoredFile } from '@greenroom/engine';
import { mediaTypeOf } from '@greenroom/nodes';
import { isObject, LIMITS, MIB, own, type Json } from '@greenroom/workflow';
import type { Backend } from '../backend/backend.js';
import { Unusable, unusablePath } from '../exit.js';

/** Puts each `KEY=PATH` in the input as a file. A key such as `body.report` goes inside an object. */
export async function withFiles(
  given: Json,
  options: readonly string[],
  backend: Pick<Backend, 'upload'>,
): Promise<Json> {
  let input = given;
  for (const option of options) {
    const [, key, path] = /^([^=]+)=(.+)$/s.exec(option) ?? [];
    if (key === undefined || path === undefined) throw new Unusable([`--file ${option}: must be KEY=PATH`]);
    input = placed(input, key.split('.'), await backend.upload(await readInputFile(path)));
  }
  return input;
}

/** Rejects with Unusable. */
export async function readInputFile(path: string, largest: number = LIMITS.fileBytes): Promise<StoredFile> {
  const bytes = await buffer(createReadStream(path, { end: largest })).catch((error: unknown) => {
    throw unusablePath(path, error);
  });
  if (bytes.length > largest) throw new Unusable([`${path}: larger than the limit of ${largest / MIB} MiB`]);
  const name = basename(path);
  return { name, mediaType: await mediaTypeOf(name), bytes };
}

function placed(within: Json, [key, ...rest]: string[], file: Json): Json {
  if (key === undefined) return file;
  if (!isObject(within)) throw new Unusable([`--file: --input has no object to put "${key}" in`]);
  return { ...within, [key]: placed(own(within, key) ?? {}, rest, file) };
}
