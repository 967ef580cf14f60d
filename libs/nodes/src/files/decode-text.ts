import { NodeError, type StoredFile } from '@greenroom/engine';
import { LIMITS, theLimit } from '@greenroom/workflow';
import { z } from 'zod';

const MARKS = { efbbbf: 'utf-8', fffe: 'utf-16le', feff: 'utf-16be' };

export const encodingField = z
  .string()
  .refine(isEncoding, 'must be an encoding such as utf-8 or windows-1252')
  .optional()
  .describe('Such as `windows-1252`. A byte order mark overrides it. By default that of the media type, or UTF-8');

/** Bytes that do not fit the encoding are refused, never guessed at. */
export function decodeText(
  { name, mediaType, bytes }: StoredFile,
  encoding = charsetOf(mediaType),
  advice = 'set encoding, for example to windows-1252',
): string {
  if (bytes.length > 2 * LIMITS.valueBytes) {
    throw new NodeError(`${name} holds more text than ${theLimit('valueBytes')}`, {
      permanent: true,
    });
  }
  const start = Buffer.from(bytes.subarray(0, 3)).toString('hex');
  const label = Object.entries(MARKS).find(([mark]) => start.startsWith(mark))?.[1] ?? encoding ?? 'utf-8';
  try {
    return decodeWhole(new TextDecoder(label, { fatal: true }), bytes);
  } catch {
    throw new NodeError(`${name} is not text in ${label}; ${advice}`, { permanent: true });
  }
}

export function charsetOf(mediaType: string): string | undefined {
  return /;\s*charset="?([\w-]+)/i.exec(mediaType)?.[1];
}

function isEncoding(label: string): boolean {
  try {
    return Boolean(new TextDecoder(label));
  } catch {
    return false;
  }
}

/** Unless it is streaming, Node 20 reads windows-1252 as Latin-1, which has no euro sign. Streaming is slow to start. */
export function decodeWhole(decoder: InstanceType<typeof TextDecoder>, bytes: Uint8Array): string {
  if (decoder.encoding === 'utf-8') return decoder.decode(bytes);
  return decoder.decode(bytes, { stream: true }) + decoder.decode();
}
