import { createHash, createHmac, timingSafeEqual } from 'node:crypto';
import type { FastifyRequest } from 'fastify';
import { bearerToken } from '../access/access.guard.js';
import { rawBody } from '../http/body.js';

export const TOKEN_HEADER = 'x-greenroom-token';
/** The second is GitHub's name for the same scheme. */
export const SIGNATURE_HEADERS = ['x-greenroom-signature', 'x-hub-signature-256'];

export function hasToken(request: FastifyRequest, secret: string): boolean {
  return [bearerToken(request), request.headers[TOKEN_HEADER]].some((given) => isSame(given, secret));
}

/** `sha256=` and the HMAC of the body as it was sent, in hex. */
export function isSigned(request: FastifyRequest, secret: string): boolean {
  const expected = `sha256=${createHmac('sha256', secret).update(rawBody(request)).digest('hex')}`;
  return SIGNATURE_HEADERS.some((name) => isSame(request.headers[name]?.toString().toLowerCase(), expected));
}

/** Takes the same time whatever is given. */
function isSame(given: unknown, expected: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return typeof given === 'string' && timingSafeEqual(digest(given), digest(expected));
}
