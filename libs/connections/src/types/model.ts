import { recordOf } from '@greenroom/workflow';
import { z } from 'zod';
import { defineConnectionType, line } from '../connection-type.js';
import { baseUrl, headerValue } from './http.js';

const perMillion = z.number().min(0).describe('US dollars for a million tokens');

const shared = {
  model: line.min(1).optional().describe('For a judge that names no model'),
  prices: recordOf(z.strictObject({ input: perMillion, output: perMillion })).optional(),
};

const schema = z.discriminatedUnion(
  'provider',
  [
    z.strictObject({
      provider: z.literal('openai-compatible'),
      url: baseUrl,
      apiKey: headerValue.optional(),
      ...shared,
    }),
    z.strictObject({
      provider: z.literal('openai'),
      url: baseUrl.default('https://api.openai.com/v1'),
      apiKey: headerValue,
      ...shared,
    }),
    z.strictObject({
      provider: z.literal('anthropic'),
      url: baseUrl.default('https://api.anthropic.com/v1'),
      apiKey: headerValue,
      ...shared,
    }),
    z.strictObject({
      provider: z.literal('google'),
      url: baseUrl.default('https://generativelanguage.googleapis.com/v1beta'),
      apiKey: headerValue,
      ...shared,
    }),
  ],
  { error: 'must be one of openai-compatible, openai, anthropic, google' },
);

export type ModelConfig = z.output<typeof schema>;

export const model = defineConnectionType({
  schema,
  secretKeys: () => ['apiKey'],
  secrets: ({ apiKey }) => (apiKey === undefined ? [] : [apiKey]),
  destination: ({ url }) => [new URL(url).origin],
});
