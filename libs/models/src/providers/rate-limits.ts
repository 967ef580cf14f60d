import { setTimeout } from 'node:timers/promises';
import { isPermanentStatus, retryDelayOf } from '@greenroom/connections';
import { NodeError } from '@greenroom/engine';
import { APICallError, UnsupportedFunctionalityError } from 'ai';
import { rootFailure } from '../wire/failure.js';

/** Too Many Requests, Service Unavailable and Anthropic's Overloaded: the provider did no work, and charges nothing. */
const BUSY = [429, 503, 529];
const MAX_RETRIES = 3;
const FIRST_DELAY_MS = 500;
/** A longer wait is left to the node's own `retry`, during which the run holds no worker. */
const MAX_DELAY_MS = 20_000;
const MAX_MESSAGE_LENGTH = 10_000;

/** Makes a call, again while the provider says that it is busy. Any failure becomes a NodeError. */
export async function patiently<Result>(signal: AbortSignal, call: () => PromiseLike<Result>): Promise<Result> {
  for (let retries = 0; ; retries += 1) {
    try {
      return await call();
    } catch (error) {
      signal.throwIfAborted();
      if (UnsupportedFunctionalityError.isInstance(error)) throw new NodeError(error.message, { permanent: true });
      if (!APICallError.isInstance(error)) throw rootFailure(error);
      const { statusCode: status = 0, responseHeaders: headers = {}, responseBody = '', data, message } = error;
      if (status < 400) throw rootFailure(error);

      const afterMs = Number(headers['retry-after-ms']) || retryDelayOf(headers['retry-after'] ?? '', Date.now());
      if (!BUSY.includes(status) || retries === MAX_RETRIES || afterMs > MAX_DELAY_MS) {
        const said = (data === undefined && responseBody.length < MAX_MESSAGE_LENGTH && responseBody) || message;
        const permanent = isPermanentStatus(status);
        throw new NodeError(`the provider answered ${status}: ${said}`, { permanent, afterMs });
      }
      await setTimeout(afterMs || FIRST_DELAY_MS * 2 ** retries, undefined, { signal });
    }
  }
}
