import type { Probe } from '../connections/try-connection.js';
import { HttpClient } from './http-client.js';

export const probe: Probe = async (connection, { signal, hide }, { path = '/' }) => {
  const client = new HttpClient([]);
  try {
    const { status } = await client.send({ method: 'GET', url: path, headers: {}, via: { connection, hide } }, signal);
    const answer = `GET ${path} answered ${status}`;
    if (status < 400) return answer;
    throw new Error(status === 404 || status === 405 ? `${answer}; give a path that can be read` : answer);
  } finally {
    await client.close();
  }
};
