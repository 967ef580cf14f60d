import { buffer } from 'node:stream/consumers';
import type { FileInfo } from '@greenroom/engine';
import { receivedFile, type ReceivedFile } from '@greenroom/nodes';
import { HttpProblem } from '../http/problem.js';

const MAX_FIELDS = 10_000;
const MAX_FILES = 100;

export interface FormBody {
  /** In the order that they were sent. */
  readonly entries: [name: string, value: string | FileInfo][];
  readonly files: ReceivedFile[];
}

type Part = [name: string, value: string | ReceivedFile | undefined];

export function isFormType(contentType: string): boolean {
  return /^(application\/x-www-form-urlencoded|multipart\/form-data)\s*(;|$)/i.test(contentType);
}

/** Reads either way of encoding a form. */
export async function readFormBody(bytes: Buffer, contentType: string): Promise<FormBody> {
  if (/^application\/x-www-form-urlencoded/i.test(contentType)) {
    const text = bytes.toString();
    if (text.split('&', MAX_FIELDS + 1).length > MAX_FIELDS) throw tooMany(MAX_FIELDS, 'fields');
    // The constructor drops one leading question mark, which must not be the sender's.
    return { entries: [...new URLSearchParams(`?${text}`)], files: [] };
  }
  const parts = await partsOf(bytes, contentType).catch((error: unknown) => {
    throw error instanceof HttpProblem
      ? error
      : new HttpProblem(400, `the body is not a valid form: ${(error as Error).message}`);
  });
  return {
    entries: parts.flatMap(([name, value]) =>
      value === undefined ? [] : [[name, typeof value === 'string' ? value : value.info]],
    ),
    files: parts.flatMap(([, value]) => (typeof value === 'object' ? value : [])),
  };
}

async function partsOf(bytes: Buffer, contentType: string): Promise<Part[]> {
  const { Busboy } = await import('@fastify/busboy');
  const parser = new Busboy({
    headers: { 'content-type': contentType },
    limits: { fields: MAX_FIELDS, files: MAX_FILES, fieldSize: Infinity },
  });
  const parts: Promise<Part>[] = [];
  await new Promise((resolve, reject) => {
    parser.on('field', (name: string | undefined, value) => parts.push(Promise.resolve([name ?? '', value])));
    parser.on('file', (field: string | undefined, stream, name: string | undefined, _encoding, mediaType) => {
      // A browser sends a part with no name and no bytes for a file that was not chosen.
      const part = buffer(stream).then(async (content): Promise<Part> => {
        const isChosen = Boolean(name) || content.length > 0;
        return [field ?? '', isChosen ? await receivedFile(content, { name, mediaType }) : undefined];
      });
      part.catch(reject);
      parts.push(part);
    });
    parser.on('fieldsLimit', () => reject(tooMany(MAX_FIELDS, 'fields')));
    parser.on('filesLimit', () => reject(tooMany(MAX_FILES, 'files')));
    parser.on('error', reject).on('finish', () => resolve(undefined));
    parser.end(bytes);
  });
  return Promise.all(parts);
}

function tooMany(limit: number, things: string): HttpProblem {
  return new HttpProblem(413, `the form has more than the limit of ${limit} ${things}`);
}
