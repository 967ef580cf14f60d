import { Models } from '@greenroom/models';
import { HttpClient } from '../http/http-client.js';
import type { Probe } from './try-connection.js';

export const probe: Probe = async (connection, caller, { allowStdio = false }) => {
  const client = new HttpClient([]);
  const models = new Models({ allowStdio, fetchFor: (url) => client.fetchFor(url) });
  try {
    if (connection.type === 'model') return listed('model', await models.listModels(connection, caller));
    const tools = await models.listMcpTools(connection, caller);
    return listed(
      'tool',
      tools.map(({ name }) => name),
    );
  } finally {
    await client.close();
  }
};

function listed(kind: string, names: readonly string[]): string {
  if (names.length === 0) return `it offers no ${kind}s`;
  return `it offers ${names.length} ${kind}${names.length === 1 ? '' : 's'}: ${names.join(', ')}`;
}
