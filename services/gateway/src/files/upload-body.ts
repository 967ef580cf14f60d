import type { IncomingMessage } from 'node:http';
import { LIMITS, theLimit } from '@greenroom/workflow';
import type { FastifyInstance } from 'fastify';
import { HttpProblem } from '../http/problem.js';

/** Fastify reads a body before the caller is known. On this route it is shown none, so a stranger's is never held. */
export function leaveBodyUnread(server: FastifyInstance, url: string): void {
  server.addHook('onRoute', (options) => {
    if (options.url !== url) return;
    options.preParsing = (request, _reply, payload, done) => {
      request.headers = { 'content-type': undefined, 'content-length': undefined, 'transfer-encoding': undefined };
      done(null, payload);
    };
  });
}

export async function readUpload(message: IncomingMessage, name: string): Promise<Buffer> {
  const { 'content-length': length, 'content-encoding': encoding = 'identity' } = message.headers;
  if (encoding !== 'identity') throw new HttpProblem(415, 'a file must be sent with no content encoding');
  const tooLarge = new HttpProblem(413, `${name} is larger than ${theLimit('fileBytes')}`);
  if (Number(length) > LIMITS.fileBytes) throw tooLarge;

  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of message.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > LIMITS.fileBytes) break;
      chunks.push(chunk);
    }
  } catch {
    throw new HttpProblem(400, `${name} did not arrive whole`);
  }
  if (size <= LIMITS.fileBytes) return Buffer.concat(chunks);
  // A client that is still sending would not read the refusal.
  message.resume();
  throw tooLarge;
}
