import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const servers = [];
afterEach(() => {
  for (const server of servers.splice(0)) server.close().closeAllConnections();
});

/** A server on loopback that lasts for one test, and keeps the requests that it gets. */
export async function serve(respond = (_request, response) => response.end()) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    requests.push({ method, url, headers, body: await text(request) });
    respond(request, response);
  });
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  return { port, origin: `http://127.0.0.1:${port}`, requests };
}

export function answering(status, headers = {}, body = '') {
  return serve((_request, response) => response.writeHead(status, headers).end(body));
}
