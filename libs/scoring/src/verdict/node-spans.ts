import type { Span } from '@greenroom/engine';

/** A node's own span, and not one of those for its calls, which have its `node_id` too. */
export function isNodeSpan({ span_type: type }: Span): boolean {
  return type === 'NODE' || type === 'TOOL';
}
