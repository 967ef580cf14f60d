import { messageOf, NodeError } from '@greenroom/engine';

/** The SDKs and `fetch` each wrap what went wrong. This gives the innermost error, or a NodeError on the way to it. */
export function rootFailure(error: unknown): NodeError {
  if (error instanceof NodeError) return error;
  const { cause, errors } = error as Partial<AggregateError>;
  const inner: unknown = cause ?? errors?.[0];
  return typeof inner === 'object' && inner !== null ? rootFailure(inner) : new NodeError(messageOf(error));
}
