import { promisify } from 'node:util';
import { brotliDecompress, gunzip, inflate } from 'node:zlib';
import { decodeInput, own, TooDeep, unfitValue, type Json } from '@greenroom/workflow';
import type { FastifyRequest } from 'fastify';
import { HttpProblem, tooLarge } from './problem.js';

const DECOMPRESSORS = { gzip: promisify(gunzip), deflate: promisify(inflate), br: promisify(brotliDecompress) };

/** Emitted on a raw request, with the size of its body. */
export const DECOMPRESSED = Symbol('decompressed');

/** The body as it was sent. */
export function rawBody(request: FastifyRequest): Buffer {
  return Buffer.isBuffer(request.body) ? request.body : Buffer.alloc(0);
}

export async function bodyBytes(request: FastifyRequest): Promise<Buffer> {
  const encoding = request.headers['content-encoding']?.toLowerCase() ?? 'identity';
  if (encoding === 'identity') return rawBody(request);
  const decompress = own(DECOMPRESSORS, encoding);
  if (!decompress)
    throw new HttpProblem(415, `the content encoding must be one of ${Object.keys(DECOMPRESSORS).join(', ')}`);
  const { bodyLimit } = request.routeOptions;
  const bytes = await decompress(rawBody(request), { maxOutputLength: bodyLimit }).catch((error: unknown) => {
    const { code } = error as { code?: string };
    throw code === 'ERR_BUFFER_TOO_LARGE'
      ? tooLarge(bodyLimit)
      : new HttpProblem(400, `the body is not valid ${encoding}`);
  });
  request.raw.emit(DECOMPRESSED, bytes.length);
  return bytes;
}

/** `undefined` for an empty body. */
export function parseJson(bytes: Buffer): Json | undefined {
  if (bytes.length === 0) return undefined;
  let value: Json;
  try {
    value = decodeInput(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  } catch (error) {
    if (error instanceof TooDeep) throw new HttpProblem(400, `the body is ${error.message}`);
    throw new HttpProblem(400, `the body is not valid JSON: ${(error as Error).message}`);
  }
  const unfit = unfitValue(value, Infinity);
  if (unfit) throw new HttpProblem(400, `the body ${unfit}`);
  return value;
}
