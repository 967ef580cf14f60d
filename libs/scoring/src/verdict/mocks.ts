import type { Mock, Span } from '@greenroom/engine';
import { IgnoredFields } from '@greenroom/json-schema';
import { objectOf, own, preview, type JsonObject, type Location } from '@greenroom/workflow';
import type { TestCase } from '../records/test-case.js';
import { failureAt, type Failure } from '../records/test-run.js';
import { withQueryMaskedLike } from './masked-query.js';
import { mismatch } from './mismatch.js';

interface MockCall {
  /** Among all the calls of its node, from 0. */
  readonly position: number;
  readonly request: JsonObject;
}

/** What the mocks expect of the calls that they got. */
export function judgeMocks({ mocks = {} }: TestCase, spans: readonly Span[]): Failure[] {
  const callsByNode = callsIn(spans);
  return Object.entries(mocks).flatMap(([name, given]) => {
    const entries = mocksAt(name, given);
    const all = callsByNode.get(name) ?? [];
    return entries.flatMap(({ mock, location }, index) => {
      const calls = all.slice(index, index === entries.length - 1 ? undefined : index + 1);
      const subject = entries.length > 1 ? `mock ${index + 1} of ${name}` : name;
      return [...judgeCount(mock, calls.length, subject, location), ...judgeInput(mock, calls, name, location)];
    });
  });
}

/** A node's mocks, each with its place in the case. */
export function mocksAt(name: string, given: Mock | Mock[]): { mock: Mock; location: Location }[] {
  if (!Array.isArray(given)) return [{ mock: given, location: ['mocks', name] }];
  return given.map((mock, index) => ({ mock, location: ['mocks', name, index] }));
}

function callsIn(spans: readonly Span[]): Map<string | null, MockCall[]> {
  const byNode = new Map<string | null, MockCall[]>();
  for (const { node_id: id, metadata } of spans) {
    const name = metadata.part === undefined ? id : `${id ?? ''}/${metadata.part}`;
    const calls = byNode.get(name) ?? [];
    for (const position of metadata.mockCalls ?? []) calls[position] = { position, request: metadata.request ?? {} };
    byNode.set(name, calls);
  }
  return byNode;
}

function judgeCount({ calls: expected, input }: Mock, actual: number, subject: string, at: Location): Failure[] {
  if (expected === undefined) {
    if (!input || actual > 0) return [];
    return [failureAt([...at, 'input'], `expected ${subject} to be called with ${preview(input)}, got no call`)];
  }
  const message = `expected ${subject} to get ${expected} call${expected === 1 ? '' : 's'}, got ${actual}`;
  return actual === expected ? [] : [failureAt([...at, 'calls'], message)];
}

/** One failure for a mock, however many of a loop's calls differ. */
function judgeInput(mock: Mock, calls: readonly MockCall[], name: string, at: Location): Failure[] {
  const { input, exactInput, ignoreFields = [] } = mock;
  if (!input) return [];
  const ignored = IgnoredFields.parse(ignoreFields);
  const wrong = calls.flatMap(({ position, request }) => {
    const compared = exactInput ? request : objectOf(Object.keys(input).map((key) => [key, own(request, key)]));
    const found = mismatch(input, withQueryMaskedLike(input, compared), ignored, 'input');
    return found ? `call ${position + 1} of ${name}: ${found.message}` : [];
  });
  const [first] = wrong;
  if (first === undefined) return [];
  return [failureAt([...at, 'input'], wrong.length > 1 ? `${first} (${wrong.length} calls differ)` : first)];
}
