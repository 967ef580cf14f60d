export * from './connection.js';
export * from './kept-secrets.js';
export { mailboxOf, mailboxSchema, type Mailbox } from './mailbox.js';
export { isHttpUrl, type HttpConfig } from './types/http.js';
export type { ImapConfig } from './types/imap.js';
export type { PostgresConfig } from './types/postgres.js';
export type { SmtpConfig } from './types/smtp.js';
