import { createReadStream } from 'node:fs';
import { basename } from 'node:path';
import { buffer } from 'node:stream/consumers';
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
    const bytes = await buffer(createReadStream(path, { end: LIMITS.fileBytes })).catch((error: unknown) => {
      throw unusablePath(path, error);
    });
    if (bytes.length > LIMITS.fileBytes)
      throw new Unusable([`${path}: larger than the limit of ${LIMITS.fileBytes / MIB} MiB`]);
    const name = basename(path);
    input = placed(input, key.split('.'), await backend.upload({ name, mediaType: await mediaTypeOf(name), bytes }));
  }
  return input;
}

function placed(within: Json, [key, ...rest]: string[], file: Json): Json {
  if (key === undefined) return file;
  if (!isObject(within)) throw new Unusable([`--file: --input has no object to put "${key}" in`]);
  return { ...within, [key]: placed(own(within, key) ?? {}, rest, file) };
}
