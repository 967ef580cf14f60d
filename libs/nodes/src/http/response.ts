import { NodeError, type HttpResponse } from '@greenroom/engine';
import { decode, type Json, type JsonObject } from '@greenroom/workflow';
import { firstOf, isJsonType } from './headers.js';

/** The client errors that may pass: Request Timeout, Too Early and Too Many Requests. */
const PASSING = [408, 425, 429];
const EXCERPT_BYTES = 300;

/** Throws for a status of 400 or more. `called` names the request in messages. */
export function outputOf(response: HttpResponse, called: string, now: number): JsonObject {
  const { status, headers, body } = response;
  if (status < 400) return { status, headers, body: bodyOf(response, called) };
  const excerpt = new TextDecoder().decode(body.subarray(0, EXCERPT_BYTES)).replace(/\s+/g, ' ').trim();
  throw new NodeError(`${called} answered ${status}${excerpt && `: ${excerpt}`}`, {
    permanent: status < 500 && !PASSING.includes(status),
    afterMs: delayOf(firstOf(headers['retry-after']) ?? '', now),
  });
}

function bodyOf({ status, headers, body }: HttpResponse, called: string): Json {
  const type = firstOf(headers['content-type']) ?? '';
  if (body.length === 0 && !type.startsWith('text/')) return null;
  try {
    const text = new TextDecoder(/;\s*charset="?([\w-]+)/i.exec(type)?.[1]).decode(body);
    return isJsonType(type) ? decode(text) : text;
  } catch (error) {
    throw new NodeError(`${called} answered ${status} with a body that is not ${type}: ${(error as Error).message}`);
  }
}

/** `Retry-After` is a number of seconds or a date. */
function delayOf(retryAfter: string, now: number): number {
  const delayMs = /^\s*\d+(\.\d+)?\s*$/.test(retryAfter) ? Number(retryAfter) * 1_000 : Date.parse(retryAfter) - now;
  return delayMs > 0 ? delayMs : 0;
}
