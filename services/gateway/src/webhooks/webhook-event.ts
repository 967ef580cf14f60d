import { parse as parseForm } from 'node:querystring';
import { MIMEType } from 'node:util';
import type { Json, JsonObject } from '@greenroom/workflow';
import type { FastifyRequest } from 'fastify';
import { bodyBytes, parseJson } from '../http/body.js';
import { HttpProblem } from '../http/problem.js';
import { SIGNATURE_HEADERS, TOKEN_HEADER } from './webhook-auth.js';

/** Left out before the request is stored, so that they can show nowhere. */
const CREDENTIALS = new Set(['authorization', 'proxy-authorization', 'cookie', TOKEN_HEADER, ...SIGNATURE_HEADERS]);

/** An HTTP trigger's output. */
export async function eventOf(request: FastifyRequest): Promise<JsonObject> {
  const headers = Object.entries(request.headers).filter(([name]) => !CREDENTIALS.has(name));
  return {
    method: request.method,
    headers: Object.fromEntries(headers) as JsonObject,
    query: { ...(request.query as JsonObject) },
    body: bodyOf(await bodyBytes(request), request.headers['content-type'] ?? 'text/plain'),
  };
}

function bodyOf(bytes: Buffer, contentType: string): Json {
  if (bytes.length === 0) return null;
  const { essence, text } = readable(contentType);
  if (/[/+]json$/.test(essence)) return parseJson(bytes) ?? null;
  if (essence !== 'application/x-www-form-urlencoded') return text(bytes);
  return { ...(parseForm(text(bytes), '&', '=', { maxKeys: 0 }) as JsonObject) };
}

function readable(contentType: string): { essence: string; text: (bytes: Buffer) => string } {
  const refusing = <T>(read: () => T): T => {
    try {
      return read();
    } catch (error) {
      throw new HttpProblem(415, `the body cannot be read as ${contentType}: ${(error as Error).message}`);
    }
  };
  const { essence, params } = refusing(() => new MIMEType(contentType));
  return {
    essence,
    text: (bytes) => refusing(() => new TextDecoder(params.get('charset') ?? 'utf-8', { fatal: true }).decode(bytes)),
  };
}
