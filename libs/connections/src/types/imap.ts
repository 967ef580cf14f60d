import { z } from 'zod';
import { defineServerType, mailTls, port, serverFields } from '../server.js';

export const imap = defineServerType(
  z
    .strictObject({ ...serverFields, port: port.default(993), tls: mailTls.optional() })
    .transform((config) => ({ ...config, tls: config.tls ?? (config.port === 993 ? 'implicit' : 'starttls') })),
);

export type ImapConfig = z.output<typeof imap.schema>;
