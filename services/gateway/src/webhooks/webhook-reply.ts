import { hasEnded, type Reply } from '@greenroom/engine';
import type { RunStanding } from '@greenroom/runs';
import { asText } from '@greenroom/workflow';
import type { FastifyReply } from 'fastify';
import { HttpProblem } from '../http/problem.js';

/** The gateway frames the message, and a workflow must not loosen the sandbox or set cookies on the gateway's origin. */
const RESERVED_HEADERS =
  /^(content-length|content-encoding|transfer-encoding|connection|keep-alive|upgrade|trailer|set-cookie|clear-site-data|service-worker-allowed|content-security-policy)$/i;

/** Sets the status and headers for how the run stands, and gives the body. */
export function replyFor(
  { id, status, reply: response }: RunStanding,
  reply: FastifyReply,
): Buffer | object | undefined {
  reply.header('x-greenroom-execution-id', id);
  if (response) return respond(response, reply);
  // The caller may be a stranger, so it is not told why.
  if (status === 'failed' || status === 'cancelled')
    throw new HttpProblem(502, `the run ended ${status} without a response`, { executionId: id });
  reply.status(hasEnded(status) ? 204 : 202);
  return hasEnded(status) ? undefined : { id, status };
}

function respond({ status, headers, body }: Reply, reply: FastifyReply): Buffer | undefined {
  reply.status(status).type(typeof body === 'string' ? 'text/plain; charset=utf-8' : 'application/json; charset=utf-8');
  for (const [name, value] of Object.entries(headers)) if (!RESERVED_HEADERS.test(name)) reply.header(name, value);
  reply.header('content-security-policy', 'sandbox').header('x-content-type-options', 'nosniff');
  return [204, 205, 304].includes(status) ? undefined : Buffer.from(asText(body));
}
