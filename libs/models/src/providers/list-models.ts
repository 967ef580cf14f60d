import type { ModelConfig } from '@greenroom/connections';
import { z } from 'zod';
import { rootFailure } from '../wire/failure.js';
import type { Endpoint } from './provider.js';

const listSchema = z.union([
  z.object({ data: z.array(z.object({ id: z.string() })) }).transform(({ data }) => data.map(({ id }) => id)),
  z
    .object({ models: z.array(z.object({ name: z.string() })) })
    .transform(({ models }) => models.map(({ name }) => name.replace(/^models\//, ''))),
]);

/** The first page of them. */
export async function listModels({ config, fetch }: Endpoint, signal: AbortSignal): Promise<string[]> {
  const url = `${config.url.replace(/\/$/, '')}/models`;
  const response = await fetch(url, { headers: credentialsOf(config), signal }).catch((error: unknown) => {
    throw rootFailure(error);
  });
  const { data } = listSchema.safeParse(await response.json().catch(() => undefined));
  if (response.ok && data) return data;
  throw new Error(`GET ${url} answered ${response.status}${response.ok ? ', but with no list of models' : ''}`);
}

function credentialsOf({ provider, apiKey }: ModelConfig): Record<string, string> {
  if (apiKey === undefined) return {};
  if (provider === 'anthropic') return { 'x-api-key': apiKey, 'anthropic-version': '2023-06-01' };
  return provider === 'google' ? { 'x-goog-api-key': apiKey } : { authorization: `Bearer ${apiKey}` };
}
