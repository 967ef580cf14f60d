import { differences, jsonPathOf, type IgnoredFields } from '@greenroom/json-schema';
import { preview, type Json } from '@greenroom/workflow';

const SHOWN = 10;
const LEAD = 40;

/** Where a value first differs from the expected one, and a message about that and the next few differences. */
export function mismatch(
  expected: Json | undefined,
  actual: Json | undefined,
  ignored: IgnoredFields,
  root: string,
): { path: string; message: string } | undefined {
  const parts: string[] = [];
  let first: string | undefined;
  for (const difference of differences(expected, actual, ignored)) {
    const path = root + jsonPathOf(difference.location).slice(1);
    first ??= path;
    if (parts.length === SHOWN) return { path: first, message: [...parts, 'and more'].join('; ') };
    parts.push(`${path}: ${contrast(difference.expected, difference.actual)}`);
  }
  return first === undefined ? undefined : { path: first, message: parts.join('; ') };
}

/** Two values for a message. Long texts are shown from where they part, or they would look the same. */
function contrast(expected: Json | undefined, actual: Json | undefined): string {
  if (typeof expected === 'string' && typeof actual === 'string') {
    let same = 0;
    while (same < expected.length && expected[same] === actual[same]) same += 1;
    if (same > 2 * LEAD) {
      return `expected …${preview(expected.slice(same - LEAD))}, got …${preview(actual.slice(same - LEAD))}`;
    }
  }
  return `expected ${preview(expected)}, got ${preview(actual)}`;
}
