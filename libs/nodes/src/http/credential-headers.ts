import { MASK } from '@greenroom/engine';
import { isObject, type JsonObject } from '@greenroom/workflow';

const RECEIVED = /^(authorization|proxy-authorization|cookie)$/i;
const SENT = /authorization|cookie|api.?key|token|secret|password/i;
/** A count of tokens, or a place in a list. Masking one would hide a change to it from a recorded test. */
const NO_CREDENTIAL = /^(max.?\w*tokens|(next.?)?(page|pagination|continuation|sync|next).?token)$/i;

/** A request that started a run. One that really came over HTTP has none of these, so a test's input has none either. */
export function withoutReceivedCredentials(event: JsonObject): JsonObject {
  const { headers } = event;
  if (!isObject(headers) || !Object.keys(headers).some((name) => RECEIVED.test(name))) return event;
  return { ...event, headers: Object.fromEntries(Object.entries(headers).filter(([name]) => !RECEIVED.test(name))) };
}

/** A rendered config, for the trace. */
export function withoutSentCredentials({ ...config }: JsonObject): JsonObject {
  const { url } = config;
  for (const key of ['headers', 'query']) {
    const fields = config[key];
    if (!isObject(fields)) continue;
    config[key] = Object.fromEntries(
      Object.entries(fields).map(([name, value]) => [
        name,
        SENT.test(name) && !NO_CREDENTIAL.test(name) ? MASK : value,
      ]),
    );
  }
  if (typeof url === 'string') config.url = url.replace(/^(\s*https?:\/\/)[^/?#]*@/i, `$1${MASK}@`);
  return config;
}
