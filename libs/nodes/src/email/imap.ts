import type { ImapConfig } from '@greenroom/connections';
import { messageOf, Secrets, type Connection } from '@greenroom/engine';
import { ImapFlow } from 'imapflow';
import { abortable, firstCause } from '../connections/time-limit.js';
import type { Probe } from '../connections/try-connection.js';
import { configOf } from '../connections/use.js';

/**
 * Lends out a client that is signed in at the connection's own host, under the TLS that it asks for.
 * The signal closes it. An error comes out with the password masked, and with none of the library's other fields.
 */
export async function withImap<Result>(
  connection: Connection,
  signal: AbortSignal,
  use: (client: ImapFlow) => Promise<Result>,
): Promise<Result> {
  if (connection.type !== 'imap') throw new Error(`the connection "${connection.name}" is not of type imap`);
  const { host, port, tls, ca, username, password } = configOf<ImapConfig>(connection);
  const client = new ImapFlow({
    host,
    port,
    secure: tls === 'implicit',
    doSTARTTLS: tls === 'implicit' ? undefined : tls === 'starttls',
    tls: { ca },
    auth: { user: username, pass: password },
    logger: false,
  });
  // A lost connection also fails the command in progress.
  client.on('error', () => undefined);
  const outcome = await abortable(
    client.connect().then(() => use(client)),
    signal,
  ).then(
    (result) => ({ result }),
    (error: unknown) => error as Error & { responseText?: string },
  );
  client.close();
  if ('result' in outcome) return outcome.result;
  throw new Error(new Secrets(connection.secrets).maskText(outcome.responseText ?? messageOf(firstCause(outcome))));
}

export const probe: Probe = (connection, { signal }) =>
  withImap(connection, signal, () => Promise.resolve(`signed in as ${configOf<ImapConfig>(connection).username}`));
