import { Controller } from '@nestjs/common';
import { z } from 'zod';
import { listOf, offsetOf, pageQuery, type List } from '../http/lists.js';
import { Checked, route, Route, type Call } from '../http/route.js';
import type { ApiKeyEntity } from './api-key.entity.js';
import { ApiKeys } from './api-keys.service.js';
import { roleSchema } from './principal.js';

const apiKeySchema = z.object({ id: z.string(), name: z.string(), role: roleSchema, createdAt: z.iso.datetime() });
type ApiKey = z.output<typeof apiKeySchema>;

const create = route({
  method: 'POST',
  path: '/api-keys',
  summary: 'Make an API key',
  access: 'admin',
  body: z.strictObject({
    name: z
      .string()
      .max(200)
      .regex(/^\P{C}+$/u, 'must be printable text'),
    role: roleSchema.default('editor'),
  }),
  replies: { 201: apiKeySchema.extend({ key: z.string().describe('Shown only here') }) },
});
const list = route({
  method: 'GET',
  path: '/api-keys',
  summary: 'List API keys',
  access: 'admin',
  query: pageQuery,
  replies: { 200: listOf(apiKeySchema) },
});
const revoke = route({
  method: 'DELETE',
  path: '/api-keys/:id',
  summary: 'Revoke an API key',
  access: 'admin',
  replies: { 204: 'Revoked' },
});

@Controller()
export class ApiKeysController {
  constructor(private readonly keys: ApiKeys) {}

  @Route(create)
  async createApiKey(@Checked() { body }: Call<typeof create>): Promise<ApiKey & { key: string }> {
    const { entity, key } = await this.keys.create(body.name, body.role);
    return { ...shown(entity), key };
  }

  @Route(list)
  async listApiKeys(@Checked() { query }: Call<typeof list>): Promise<List<ApiKey>> {
    const [keys, total] = await this.keys.list(offsetOf(query), query.pageSize);
    return { items: keys.map(shown), total };
  }

  @Route(revoke)
  revokeApiKey(@Checked() { params }: Call<typeof revoke>): Promise<void> {
    return this.keys.revoke(params.id);
  }
}

function shown({ id, name, role, createdAt }: ApiKeyEntity): ApiKey {
  return { id, name, role, createdAt: createdAt.toISOString() };
}
