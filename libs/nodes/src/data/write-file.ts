import { extname } from 'node:path';
import { defineNode } from '@greenroom/engine';
import { z } from 'zod';
import { text } from '../config/fields.js';

const nameSchema = z
  .string()
  .min(1)
  .max(255)
  .refine((name) => !/[/\\]|^\.\.?$/.test(name), 'must be a name, not a path')
  .refine((name) => !/[\p{Control}\p{Surrogate}]/u.test(name), 'must hold only printable characters');

export const writeFile = defineNode({
  type: 'write-file',
  description: "Stores a file with the run. Nothing is written to a path on the worker's disk.",
  role: 'step',
  effect: 'inside',
  config: z.strictObject({
    name: text.pipe(nameSchema).meta({ type: 'string', description: 'A name without folders' }),
    content: text.describe('Stored as UTF-8; a value other than a string is written as JSON'),
    mediaType: z
      .string()
      .max(255)
      .regex(/^[\w.+-]+\/[\w.+-]+( *;[ -~]*)?$/, 'must be a media type such as text/csv')
      .optional()
      .describe("By default that of the name's extension, or else `text/plain`"),
  }),
  exampleOutput: { name: 'report.csv', size: 1204, mediaType: 'text/csv', id: '9f2c41d07be3a6581c0d4e7f2a9b3c65' },
  async run(call) {
    const { name, content, mediaType } = call.config;
    const { default: mime } = await import('mime');
    return {
      output: await call.saveFile(name, mediaType ?? mime.getType(extname(name)) ?? 'text/plain', Buffer.from(content)),
    };
  },
});
