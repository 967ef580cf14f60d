import { defineNode, NodeError } from '@greenroom/engine';
import { json, jsonObject } from '@greenroom/workflow';
import { z } from 'zod';
import { bodyEscape } from './body-escape.js';
import { headersSchema } from './headers.js';
import { isHttpUrl, requestOf } from './request.js';
import { outputOf } from './response.js';
import { urlEscape } from './url-escape.js';

const DEFAULT_TIMEOUT_SECONDS = 30;

export const httpRequest = defineNode({
  type: 'http-request',
  description: [
    'Calls a URL. A JSON response is parsed, any other is read as text, and none is `null`. ' +
      `An attempt may take ${DEFAULT_TIMEOUT_SECONDS} s, or the \`timeoutSeconds\` of the node.`,
    'A status of 400 or more fails the node. `retry` waits at least as long as `Retry-After` says, and does not ' +
      'repeat a 4xx other than 408, 425 and 429. Every try sends the same `Idempotency-Key`, unless you set one.',
    'Values in `url` are percent-encoded, and one that would make a `.` or `..` segment fails the node. ' +
      'A value that starts the URL is its base, and one straight after the host may be a whole path. ' +
      'In a `body` written as JSON or form text, values are escaped for it.',
    'It follows up to 10 redirects, and takes no header that could be a credential to another origin. ' +
      'On a server it reaches only public addresses and the hosts in `GREENROOM_ALLOW_HOSTS`.',
  ].join('\n\n'),
  role: 'step',
  effect: 'outside',
  usesHttp: true,
  config: z.strictObject({
    url: z.string().refine(isHttpUrl, 'must be a URL that starts with http:// or https://').describe('http or https'),
    method: z
      .string()
      .toUpperCase()
      .pipe(z.enum(['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS']))
      .optional()
      .describe('`GET` by default, or `POST` if there is a body'),
    headers: headersSchema.optional().describe('`null` leaves one out. A value with a line break fails the node'),
    query: jsonObject
      .optional()
      .describe("Added to the URL's own. An array repeats the name, and `null` leaves it out"),
    body: json
      .optional()
      .describe('A string is sent as it is. Other values go as JSON, or as a form if `Content-Type` says so'),
    connection: z.string().optional().describe('A saved connection. None can be saved, so naming one fails the node'),
  }),
  escapes: { url: urlEscape, body: bodyEscape },
  exampleOutput: { status: 200, headers: { 'content-type': 'application/json' }, body: { usd: 0.45 } },
  async run({ config, io, signal, timeoutSeconds, idempotencyKey, now }) {
    if (config.connection !== undefined) {
      throw new NodeError(`no connection is named "${config.connection}"; put its credentials in headers`, {
        permanent: true,
      });
    }
    const request = requestOf(config, idempotencyKey);
    // Paths and queries often hold secrets, and errors travel further than traces.
    const called = `${request.method} ${new URL(request.url).origin}`;
    const limit = timeoutSeconds === undefined ? AbortSignal.timeout(DEFAULT_TIMEOUT_SECONDS * 1_000) : undefined;
    const response = await io
      .http(request, limit ? AbortSignal.any([signal, limit]) : signal)
      .catch((error: unknown) => {
        const cause = limit?.aborted ? `timed out after ${DEFAULT_TIMEOUT_SECONDS} s` : (error as Error).message;
        throw new NodeError(`${called}: ${cause}`, error instanceof NodeError ? error.retry : {});
      });
    return { output: outputOf(response, called, now) };
  },
});
