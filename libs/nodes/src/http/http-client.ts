import { setMaxListeners } from 'node:events';
import { unescape } from 'node:querystring';
import { NodeError, type HttpRequest, type HttpResponse } from '@greenroom/engine';
import { Agent, type Dispatcher } from 'undici';
import { guardedConnector, type AllowedHosts } from './guard.js';
import { firstOf } from './headers.js';
import { ACCEPTED_ENCODINGS, readBody } from './read-body.js';
import { REDIRECT_STATUSES, redirected } from './redirect.js';

const MAX_REDIRECTS = 10;
const DEFAULT_HEADERS = { accept: '*/*', 'accept-encoding': ACCEPTED_ENCODINGS, 'user-agent': 'Greenroom' };

/** The one way out to the network. The caller's signal is the only time limit on a response. */
export class HttpClient {
  private readonly closing = new AbortController();
  private readonly agent: Agent;

  constructor(allowHosts: AllowedHosts) {
    setMaxListeners(0, this.closing.signal);
    const connect = guardedConnector(allowHosts, this.closing.signal);
    this.agent = new Agent({ connect, headersTimeout: 0, bodyTimeout: 0 });
  }

  async send(first: HttpRequest, signal: AbortSignal): Promise<HttpResponse> {
    let request = first;
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects += 1) {
      const { statusCode: status, headers, body } = await this.dispatch(request, signal);
      const location = firstOf(headers.location);
      if (location === undefined || !REDIRECT_STATUSES.includes(status)) {
        const bytes = await readBody(body, firstOf(headers['content-encoding']));
        return { status, headers: { ...headers } as HttpResponse['headers'], body: bytes };
      }
      await body.dump();
      request = redirected(request, status, location);
    }
    throw new NodeError(`it redirects more than ${MAX_REDIRECTS} times`, { permanent: true });
  }

  async close(): Promise<void> {
    await this.agent.destroy();
    // The agent does not know the sockets that are still connecting.
    this.closing.abort();
  }

  private async dispatch(
    { method, url, headers, body }: HttpRequest,
    signal: AbortSignal,
  ): Promise<Dispatcher.ResponseData> {
    const { origin, pathname, search, username, password } = new URL(url);
    const login = (username || password) && Buffer.from(unescape(`${username}:${password}`)).toString('base64');
    try {
      return await this.agent.request({
        origin,
        path: pathname + search,
        method,
        headers: { ...DEFAULT_HEADERS, ...(login && { authorization: `Basic ${login}` }), ...headers },
        body,
        signal,
      });
    } catch (error) {
      // When a name has several addresses and all fail, Node's error has no message of its own.
      const { errors } = error as Partial<AggregateError>;
      throw errors ? errors[0] : error;
    }
  }
}
