import { defineNode } from '@greenroom/engine';
import { asText, CEILINGS, MIB } from '@greenroom/workflow';
import { z } from 'zod';
import { rule } from '../config/fields.js';
import { connectionField } from '../connections/use.js';
import { EXAMPLE_FILE_ID } from '../files/file.js';
import { pollingFields } from './polling.js';

const mailbox = z
  .string()
  .min(1)
  .max(1_000)
  .refine((name) => !/[\p{Control}\p{Surrogate}]/u.test(name), 'must hold only printable characters');

const fields = {
  connection: connectionField('imap'),
  mailbox: mailbox.default('INBOX'),
  markRead: z.boolean().default(false).describe('Marks a message as read once its run has been accepted'),
  moveTo: mailbox.optional().describe('A mailbox to move it to then'),
  maxSizeMb: z
    .int()
    .min(1)
    .max(CEILINGS.fileBytes / MIB)
    .default(25)
    .describe('Of a larger message, only the headers are read'),
  ...pollingFields(60),
};

export const emailConfig = z
  .strictObject(fields)
  .check(
    rule(
      ({ mailbox = 'INBOX', moveTo = '' }) => asText(mailbox).toLowerCase() !== asText(moveTo).toLowerCase(),
      'cannot move a message to the mailbox that it reads',
    ),
  );

export type EmailConfig = z.output<typeof emailConfig>;

export const email = defineNode({
  type: 'email',
  description: 'Starts a run for each message that arrives in an IMAP mailbox. See [Triggers](triggers.md#email).',
  role: 'trigger',
  config: emailConfig,
  verbatim: Object.keys(fields),
  exampleOutput: {
    sender: 'ada@example.com',
    sender_name: 'Ada',
    to: ['orders@example.com'],
    cc: [],
    reply_to: 'ada@example.com',
    subject: 'Re: Order 7',
    body: 'The invoice is attached.',
    html: null,
    message_id: '<2@example.com>',
    thread_id: '<1@example.com>',
    received_at: '2026-03-02T08:00:00.000Z',
    attachments: [{ name: 'invoice.pdf', size: 48_213, mediaType: 'application/pdf', id: EXAMPLE_FILE_ID }],
    error: null,
  },
});
