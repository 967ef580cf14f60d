import type { Execution, Span } from '@greenroom/engine';
import type { TestCase } from '../records/test-case.js';
import { failureAt, type Failure, type TraceResult } from '../records/test-run.js';
import { MEASURES, type Bounds, type Measures, type TraceExpectation } from '../records/trace-expectation.js';

export function judgeTrace(
  { expectedTrace = [] }: TestCase,
  execution: Execution,
  spans: readonly Span[],
): { results: TraceResult[]; failures: Failure[] } {
  const failures: Failure[] = [];
  const results = expectedTrace.map((expectation, index): TraceResult => {
    const selected = select(expectation, spans);
    const actual = measure(selected, spans, execution);
    const subject = subjectOf(expectation);
    const at = ['expectedTrace', index];
    // Otherwise a limit on the duration or cost of a node that never ran would hold.
    const missed =
      selected.length === 0 && expectation.calls !== 0
        ? [failureAt(at, `expected a span of ${subject}, got none; to expect that, write calls: 0`)]
        : MEASURES.flatMap((name) => {
            const bounds = expectation[name];
            if (bounds === undefined || isWithin(actual[name], bounds)) return [];
            return failureAt([...at, name], `expected ${name} of ${subject} to be ${say(bounds)}, got ${actual[name]}`);
          });
    failures.push(...missed);
    return { expectation, passed: missed.length === 0, actual };
  });
  return { results, failures };
}

function select({ node, nodeType, spanType }: TraceExpectation, spans: readonly Span[]): Span[] {
  const type = spanType ?? ((node ?? nodeType) === undefined ? 'WORKFLOW' : 'NODE');
  return spans.filter(
    ({ span_type, node_id, metadata }) =>
      span_type === type &&
      (node === undefined || node === node_id) &&
      (nodeType === undefined || nodeType === metadata.type),
  );
}

/** The root stands for the whole run. Only a model call would use tokens, and no span is one. */
function measure(selected: readonly Span[], all: readonly Span[], { tokens, cost }: Execution): Measures {
  const isWhole = selected.some(({ span_type }) => span_type === 'WORKFLOW');
  const called = isWhole ? all.filter(({ span_type }) => span_type === 'NODE') : selected;
  return {
    calls: called.reduce((sum, { metadata }) => sum + (metadata.attempts ?? 1), 0),
    durationMs: selected.reduce((sum, span) => sum + durationOf(span), 0),
    virtualMs: selected.reduce((sum, { metadata }) => sum + (metadata.virtualMs ?? 0), 0),
    tokens: isWhole ? tokens.input + tokens.output : 0,
    cost: isWhole ? cost : 0,
  };
}

function durationOf({ start_time, end_time, metadata }: Span): number {
  return Date.parse(end_time ?? start_time) - Date.parse(start_time) + (metadata.virtualMs ?? 0);
}

function isWithin(amount: number, bounds: Bounds): boolean {
  if (typeof bounds === 'number') return amount === bounds;
  return amount >= (bounds.min ?? 0) && amount <= (bounds.max ?? Infinity);
}

function say(bounds: Bounds): string {
  if (typeof bounds === 'number') return String(bounds);
  const { min, max } = bounds;
  return [min !== undefined && `at least ${min}`, max !== undefined && `at most ${max}`].filter(Boolean).join(' and ');
}

function subjectOf({ node, nodeType, spanType }: TraceExpectation): string {
  const parts = [node, nodeType && `the type ${nodeType}`, spanType && `the span type ${spanType}`];
  return parts.filter(Boolean).join(' with ') || 'the run';
}
