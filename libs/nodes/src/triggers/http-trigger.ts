import { defineNode, type NodeDefinition } from '@greenroom/engine';
import { z } from 'zod';
import { withoutReceivedCredentials } from '../http/credential-headers.js';

export const httpTriggerConfig = z.strictObject({
  auth: z.enum(['token', 'hmac', 'none']).default('token').describe('How a caller proves who it is'),
});

export type HttpTriggerConfig = z.output<typeof httpTriggerConfig>;

export function defineHttpTrigger(type: string, description: string): NodeDefinition<HttpTriggerConfig> {
  return defineNode({
    type,
    description,
    role: 'trigger',
    config: httpTriggerConfig,
    verbatim: ['auth'],
    withoutCredentials: withoutReceivedCredentials,
    exampleOutput: { method: 'POST', headers: { 'content-type': 'application/json' }, query: {}, body: { id: 7 } },
    fromInputs: (body = {}) => ({ method: 'POST', headers: {}, query: {}, body }),
  });
}
