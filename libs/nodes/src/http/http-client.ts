import { setMaxListeners } from 'node:events';
import { unescape } from 'node:querystring';
import type { HttpConfig } from '@greenroom/connections';
import { NodeError, type HttpRequest, type HttpResponse } from '@greenroom/engine';
import type { Fetch } from '@greenroom/models';
import type { LimitName } from '@greenroom/workflow';
import { Agent, fetch, type RequestInit } from 'undici';
import { abortable, firstCause } from '../connections/time-limit.js';
import { configOf } from '../connections/use.js';
import { AccessTokens } from './access-tokens.js';
import { addressed, basic, signed } from './credentials.js';
import { guardedConnector, type AllowedHosts } from './guard.js';
import { firstOf } from './headers.js';
import { ACCEPTED_ENCODINGS, receive, type ResponseHead } from './receive.js';
import { REDIRECT_STATUSES, redirected } from './redirect.js';

const MAX_REDIRECTS = 10;
const DEFAULT_HEADERS = { accept: '*/*', 'accept-encoding': ACCEPTED_ENCODINGS, 'user-agent': 'Greenroom' };

/** The one way out to the web. The caller's signal is the only time limit on a response. */
export class HttpClient {
  private readonly closing = new AbortController();
  private readonly guarded: Agent;
  /** For the origins of connections. Its sockets are kept apart, so that no other request can reuse one. */
  private readonly trusted: Agent;
  private readonly tokens = new AccessTokens((request, signal) => dispatch(this.trusted, request, signal));

  constructor(allowHosts: AllowedHosts) {
    setMaxListeners(0, this.closing.signal);
    const agentFor = (hosts: AllowedHosts): Agent =>
      new Agent({ connect: guardedConnector(hosts, this.closing.signal), headersTimeout: 0, bodyTimeout: 0 });
    this.guarded = agentFor(allowHosts);
    this.trusted = agentFor('any');
  }

  async send(first: HttpRequest, signal: AbortSignal): Promise<HttpResponse> {
    let request = addressed(first);
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects += 1) {
      const response = await this.exchange(request, signal);
      if (!isRedirect(response)) return response;
      request = redirected(request, response.status, firstOf(response.headers.location) ?? '');
    }
    throw new NodeError(`it redirects more than ${MAX_REDIRECTS} times`, { permanent: true });
  }

  /** For the SDK that talks to the connection at `url`, whose origin may be reached though it is not public. */
  fetchFor(url: string): Fetch {
    const { origin } = new URL(url);
    return async (target, init) => {
      const address = new URL(target instanceof Request ? target.url : target);
      const dispatcher = address.origin === origin ? this.trusted : this.guarded;
      const response = await fetch(address, { ...(init as RequestInit), dispatcher, redirect: 'manual' });
      return new Response(response.body, response);
    };
  }

  async close(): Promise<void> {
    await Promise.all([this.guarded.destroy(), this.trusted.destroy()]);
    // An agent does not know the sockets that are still connecting.
    this.closing.abort();
  }

  private async exchange(request: HttpRequest, signal: AbortSignal): Promise<HttpResponse> {
    const { via } = request;
    if (!via) return dispatch(this.guarded, request, signal, isRedirect);
    const config = configOf<HttpConfig>(via.connection);
    if (config.auth !== 'oauth2') return dispatch(this.trusted, signed(request, config), signal, isRedirect);

    for (let refused: string | undefined; ;) {
      const token = await abortable(this.tokens.get(config, refused), signal);
      via.hide(token);
      const asksForNewToken = ({ status }: ResponseHead): boolean => status === 401 && refused === undefined;
      const passedOver = (head: ResponseHead): boolean => isRedirect(head) || asksForNewToken(head);
      const response = await dispatch(this.trusted, signed(request, config, token), signal, passedOver);
      if (!asksForNewToken(response)) return response;
      refused = token;
    }
  }
}

/** The body of a response that is `passedOver` is thrown away, however bad it is. */
async function dispatch(
  agent: Agent,
  { method, url, headers, body, isFile }: HttpRequest,
  signal: AbortSignal,
  passedOver?: (head: ResponseHead) => boolean,
): Promise<HttpResponse> {
  const { origin, pathname, search, username, password } = new URL(url);
  const login = (username || password) && { authorization: basic(unescape(username), unescape(password)) };
  const request = {
    origin,
    path: pathname + search,
    method,
    headers: { ...DEFAULT_HEADERS, ...login, ...headers },
    body,
  };
  function limitFor(head: ResponseHead): LimitName | undefined {
    if (passedOver?.(head)) return undefined;
    return head.status < 400 && isFile?.(firstOf(head.headers['content-type']) ?? '') ? 'fileBytes' : 'valueBytes';
  }
  return receive(agent, request, limitFor, signal).catch((error: unknown) => {
    throw firstCause(error);
  });
}

function isRedirect({ status, headers }: ResponseHead): boolean {
  return REDIRECT_STATUSES.includes(status) && headers.location !== undefined;
}
