import { lookup } from 'node:dns';
import { isIP, isIPv6, type LookupFunction } from 'node:net';
import { NodeError } from '@greenroom/engine';
import { buildConnector } from 'undici';
import { addressClass } from './address-class.js';

export type AllowedHosts = readonly string[] | 'any';

/** Opens sockets only to public addresses and allowed hosts. It checks the address that is dialled, so DNS cannot differ. */
export function guardedConnector(allowHosts: AllowedHosts, signal: AbortSignal): buildConnector.connector {
  // Undici hands these to `net.connect` and `tls.connect`, though its types leave `signal` out.
  const options = { signal } as buildConnector.BuildOptions;
  const open = buildConnector(options);
  if (allowHosts === 'any') return open;
  const openPublic = buildConnector({ ...options, lookup: lookUpPublic });
  const allowed = new Set(allowHosts.map(normalized));

  return (target, callback) => {
    const host = normalized(target.hostname);
    const port = target.port || (target.protocol === 'https:' ? '443' : '80');
    if (allowed.has(host) || allowed.has(`${host}:${port}`)) return open(target, callback);
    // A literal address is never looked up.
    const refusal = isIP(target.hostname) ? refusalOf(target.hostname, target.hostname) : undefined;
    if (refusal) queueMicrotask(() => callback(refusal, null));
    else openPublic(target, callback);
  };
}

const lookUpPublic: LookupFunction = (hostname, options, callback) => {
  lookup(hostname, options, (error, found, family) => {
    if (error) return callback(error, found);
    const addresses = typeof found === 'string' ? [found] : found.map(({ address }) => address);
    callback(addresses.map((address) => refusalOf(hostname, address)).find(Boolean) ?? null, found, family);
  });
};

function refusalOf(host: string, address: string): NodeError | undefined {
  const kind = addressClass(address);
  if (kind === 'public') return undefined;
  const message = `refused, because ${host} is a ${kind} address; to allow it, add it to GREENROOM_ALLOW_HOSTS`;
  return new NodeError(message, { permanent: true });
}

function normalized(entry: string): string {
  const host = entry.trim().toLowerCase();
  return isIPv6(host) ? `[${host}]` : host;
}
