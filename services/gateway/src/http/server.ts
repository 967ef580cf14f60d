import swagger, { type StaticDocumentSpec } from '@fastify/swagger';
import swaggerUi from '@fastify/swagger-ui';
import { encode, LIMITS } from '@greenroom/workflow';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyReply } from 'fastify';
import { openApiDocument, routesOf } from './openapi.js';
import { problemOf, sendProblem } from './problem.js';
import { API_PREFIX } from './route.js';

export function createAdapter(): FastifyAdapter {
  return new FastifyAdapter({
    bodyLimit: LIMITS.valueBytes,
    requestTimeout: 120_000,
    routerOptions: { ignoreTrailingSlash: true, maxParamLength: 2_000 },
    frameworkErrors: (error: unknown, _request: unknown, reply: FastifyReply) => sendProblem(reply, problemOf(error)),
  });
}

export async function prepareServer(app: NestFastifyApplication): Promise<void> {
  const server = app.getHttpAdapter().getInstance();
  // Bodies stay bytes until the caller is known, and replies go through the codec that keeps large integers.
  server.removeAllContentTypeParsers();
  server.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, body, done) => done(null, body));
  server.setReplySerializer((payload) => encode(payload));

  const document = openApiDocument(routesOf(app));
  server.get(`${API_PREFIX}/openapi.json`, () => document);
  await app.register(swagger, { mode: 'static', specification: { document } as StaticDocumentSpec });
  await app.register(swaggerUi, {
    routePrefix: `${API_PREFIX}/docs`,
    staticCSP: true,
    theme: { title: 'Greenroom API' },
  });
}
