import type { ConnectionTypeName, SpeechPrograms } from '@greenroom/connections';
import { messageOf, Secrets, type Caller, type Connection } from '@greenroom/engine';
import { within } from './time-limit.js';

const TIMEOUT_SECONDS = 10;
const MAX_MESSAGE_LENGTH = 1_000;

export interface TrialOptions {
  /** What to GET under the URL of an HTTP connection. */
  readonly path?: string;
  readonly allowStdio?: boolean;
  readonly speechPrograms?: SpeechPrograms;
}

/** Connects and authenticates, and says what it found. Rejects with why it could not. */
export type Probe = (connection: Connection, caller: Caller, options: TrialOptions) => Promise<string>;

const DRIVERS: Record<ConnectionTypeName, () => Promise<{ probe: Probe }>> = {
  http: () => import('../http/probe.js'),
  postgres: () => import('../sql/databases.js'),
  smtp: () => import('../email/smtp.js'),
  imap: () => import('../email/imap.js'),
  model: () => import('./model-probes.js'),
  mcp: () => import('./model-probes.js'),
  speech: () => import('./model-probes.js'),
};

/** Uses nothing that is pooled or cached, so that it shows whether the secret works now. */
export async function tryConnection(
  connection: Connection,
  options: TrialOptions = {},
): Promise<{ ok: boolean; message: string }> {
  const secrets = new Secrets(connection.secrets);
  const shown = (message: string): string => secrets.maskText(message).slice(0, MAX_MESSAGE_LENGTH);
  const caller = { signal: new AbortController().signal, hide: secrets.add, setInDoubt: () => undefined };
  try {
    const { probe } = await DRIVERS[connection.type as ConnectionTypeName]();
    const message = await within(TIMEOUT_SECONDS, caller, connection.name, (limited) =>
      probe(connection, limited, options),
    );
    return { ok: true, message: shown(message) };
  } catch (error) {
    return { ok: false, message: shown(messageOf(error)) };
  }
}
