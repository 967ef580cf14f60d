import { NodeError, type HttpRequest } from '@greenroom/engine';
import { decode, encode, isObject, urlencode, type Json, type JsonObject } from '@greenroom/workflow';
import { isFormType } from './headers.js';

export interface RequestConfig {
  readonly url: string;
  readonly method?: string;
  readonly headers?: Record<string, string>;
  readonly query?: JsonObject;
  readonly body?: Json;
}

export function isHttpUrl(text: string): boolean {
  return /^\s*https?:\/\//i.test(text) && URL.canParse(text);
}

export function requestOf(config: RequestConfig, idempotencyKey: string): HttpRequest {
  const { query = {}, body, method = body === undefined ? 'GET' : 'POST' } = config;
  const url = new URL(config.url);
  url.search = [url.search.slice(1), formOf(query)].filter(Boolean).join('&');
  const headers: Record<string, string> = { 'idempotency-key': idempotencyKey, ...config.headers };
  if (body === undefined) return { method, url: url.href, headers };

  const type = (headers['content-type'] ??= typeOf(body));
  if (typeof body === 'string') return { method, url: url.href, headers, body };
  if (!isFormType(type)) return { method, url: url.href, headers, body: encode(body) };
  if (!isObject(body)) throw new NodeError('a form body must be an object or text', { permanent: true });
  return { method, url: url.href, headers, body: formOf(body) };
}

/** An array repeats its name, and `null` is left out. */
function formOf(fields: JsonObject): string {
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
    return typeof decode(text) === 'object';
  } catch {
    return false;
  }
}
