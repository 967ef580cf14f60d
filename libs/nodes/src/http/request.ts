import { NodeError, type HttpRequest, type NodeCall } from '@greenroom/engine';
import { decodeInput, encode, isObject, urlencode, type Json, type JsonObject } from '@greenroom/workflow';
import { isFormType } from './headers.js';
import type { Upload } from './upload.js';

export interface RequestConfig {
  readonly url: string;
  readonly method?: string;
  readonly headers?: Record<string, string>;
  readonly query?: JsonObject;
  readonly body?: Json;
}

/** Stands for a connection's URL while a path is parsed, which resolves any `..` short of it. */
const ROOT = 'http://connection.invalid';

export function isPath(url: string): boolean {
  return url.startsWith('/');
}

export function requestOf(
  config: RequestConfig,
  { idempotencyKey, traceparent }: Pick<NodeCall, 'idempotencyKey' | 'traceparent'>,
  upload?: Upload,
): HttpRequest {
  const { query = {}, body, method = body === undefined && !upload ? 'GET' : 'POST' } = config;
  const parsed = new URL(isPath(config.url) ? ROOT + config.url : config.url);
  parsed.search = [parsed.search.slice(1), formOf(query)].filter(Boolean).join('&');
  const url = isPath(config.url) ? parsed.pathname + parsed.search : parsed.href;
  const headers: Record<string, string> = { 'idempotency-key': idempotencyKey, traceparent, ...config.headers };
  if (upload) return { method, url, headers: { ...headers, 'content-type': upload.type }, body: upload.body };
  if (body === undefined) return { method, url, headers };

  const type = (headers['content-type'] ??= typeOf(body));
  if (typeof body === 'string') return { method, url, headers, body };
  if (!isFormType(type)) return { method, url, headers, body: encode(body) };
  if (!isObject(body)) throw new NodeError('a form body must be an object or text', { permanent: true });
  return { method, url, headers, body: formOf(body) };
}

/** An array repeats its name, and `null` is left out. */
export function formOf(fields: JsonObject): string {
  return Object.entries(fields)
    .flatMap(([name, given]) =>
      [given].flat().flatMap((value) => (value === null ? [] : `${urlencode(name)}=${urlencode(value)}`)),
    )
    .join('&');
}

function typeOf(body: Json): string {
  return typeof body !== 'string' || isJsonDocument(body) ? 'application/json' : 'text/plain; charset=utf-8';
}

function isJsonDocument(text: string): boolean {
  try {
    return typeof decodeInput(text) === 'object';
  } catch {
    return false;
  }
}
