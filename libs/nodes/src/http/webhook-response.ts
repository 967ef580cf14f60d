import { defineNode } from '@greenroom/engine';
import { json } from '@greenroom/workflow';
import { z } from 'zod';
import { headersSchema } from './headers.js';

export const webhookResponse = defineNode({
  type: 'webhook-response',
  description:
    'Answers the HTTP request that started the run, and gives the run its output, if it is the first to do so. ' +
    'Other branches carry on.',
  role: 'exit',
  config: z.strictObject({
    body: json.describe('The body of the response, and the output'),
    status: z.int().min(200).max(599).default(200).describe('From 200 to 599'),
    headers: headersSchema.optional().describe('A value with a line break fails the node'),
  }),
  exampleOutput: { quote: 2250 },
  run: ({ config: { body, status, headers = {} } }) => ({ output: body, reply: { status, headers } }),
});
