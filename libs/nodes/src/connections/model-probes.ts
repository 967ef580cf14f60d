import { Models, Speech, type Fetch } from '@greenroom/models';
import { HttpClient } from '../http/http-client.js';
import type { Probe } from './try-connection.js';

export const probe: Probe = async (connection, caller, { allowStdio = false, speechPrograms = {} }) => {
  const client = new HttpClient([]);
  const fetchFor = (url: string): Fetch => client.fetchFor(url);
  const models = new Models({ allowStdio, fetchFor });
  try {
    if (connection.type === 'speech') return await new Speech(speechPrograms, fetchFor).probe(connection, caller);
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
