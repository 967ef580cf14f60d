import { promisify } from 'node:util';
import { brotliDecompress, unzip } from 'node:zlib';
import { NodeError } from '@greenroom/engine';
import { LIMITS, theLimit, type LimitName } from '@greenroom/workflow';

type Decoder = (bytes: Buffer, options: { maxOutputLength: number }) => Promise<Buffer>;

const DECODERS = new Map<string, Decoder>([
  ['gzip', promisify(unzip)],
  ['deflate', promisify(unzip)],
  ['br', promisify(brotliDecompress)],
]);

export const ACCEPTED_ENCODINGS = [...DECODERS.keys()].join(', ');

/** Reads and decompresses a body, and stops as soon as either form passes the limit. */
export async function readBody(
  stream: AsyncIterable<Buffer>,
  limit: LimitName,
  encoding = 'identity',
): Promise<Uint8Array> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > LIMITS[limit]) throw tooLarge(limit);
    chunks.push(chunk);
  }
  const bytes = Buffer.concat(chunks);
  if (size === 0 || /^(identity)?$/i.test(encoding)) return bytes;

  const decoder = DECODERS.get(encoding.toLowerCase());
  if (!decoder) throw new NodeError(`the response has the unknown encoding "${encoding}"`, { permanent: true });
  try {
    return await decoder(bytes, { maxOutputLength: LIMITS[limit] });
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw code === 'ERR_BUFFER_TOO_LARGE'
      ? tooLarge(limit)
      : new NodeError(`the response is not ${encoding}: ${message}`);
  }
}

function tooLarge(limit: LimitName): NodeError {
  return new NodeError(`the response is larger than ${theLimit(limit)}`, { permanent: true });
}
