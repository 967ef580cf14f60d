import type { TraceCaller } from '@greenroom/engine';
import type { FastifyRequest } from 'fastify';

// W3C Trace Context 3.2: ids of all zeros and version ff are invalid, and only a later version may have more fields.
const TRACEPARENT = /^(?!ff)([0-9a-f]{2})-(?!0{32})([0-9a-f]{32})-(?!0{16})([0-9a-f]{16})-[0-9a-f]{2}(-.*)?$/;

/** An invalid `traceparent` is ignored, as the standard asks. */
export function traceCallerOf({ headers: { traceparent } }: FastifyRequest): TraceCaller | undefined {
  const [, version, traceId, spanId, more] = (typeof traceparent === 'string' && TRACEPARENT.exec(traceparent)) || [];
  return traceId && spanId && !(version === '00' && more) ? { traceId, spanId } : undefined;
}
