import type { Mock } from '@greenroom/engine';
import type { TestCase } from '@greenroom/scoring';
import { isObject, sizeOf, type Json, type JsonObject, type Location } from '@greenroom/workflow';
import { dotPathOf } from './agreement.js';

const BULKY = 64 * 1_024;

interface Lightened {
  readonly value: Json;
  readonly omitted: readonly { readonly path: string; readonly part: Json }[];
}

/**
 * For a case that is too large, as it is when a large input comes out again. What the run takes in stays whole.
 * Bulky parts of what it gives out are passed over, but for the length of those in the output.
 */
export function lightened({ expectedOutput, mocks, ...rest }: TestCase): TestCase {
  const { value, omitted } = withoutBulk(expectedOutput ?? null, []);
  const paths = omitted.map(({ path }) => path);
  const lengths = omitted.flatMap(({ path, part }) =>
    (typeof part === 'string' || Array.isArray(part)) && !path.includes('*')
      ? [
          {
            path: `data${/^\w|^-/.test(path) ? '.' : ''}${path}.length`,
            operator: 'equals' as const,
            value: part.length,
          },
        ]
      : [],
  );
  const assertions = [...(rest.assertions ?? []), ...lengths];
  const lighterMocks = Object.entries(mocks ?? {}).map(
    ([name, calls]) => [name, Array.isArray(calls) ? calls.map(lightenedMock) : lightenedMock(calls)] as const,
  );
  return {
    ...rest,
    description: `${rest.description ?? ''} Values past 64 KiB in its output and requests are too large to compare.`,
    ...(mocks && { mocks: Object.fromEntries(lighterMocks) }),
    ...(assertions.length > 0 && { assertions }),
    ...(expectedOutput !== undefined && !paths.includes('') && { expectedOutput: value, ...ignoring(rest, paths) }),
  };
}

function lightenedMock(mock: Mock): Mock {
  if (!mock.input) return mock;
  const { value, omitted } = withoutBulk(mock.input, []);
  const paths = omitted.map(({ path }) => path);
  return paths.includes('') ? mock : { ...mock, input: value as JsonObject, ...ignoring(mock, paths) };
}

function ignoring({ ignoreFields = [] }: { ignoreFields?: string[] }, paths: string[]): { ignoreFields?: string[] } {
  return paths.length > 0 ? { ignoreFields: [...new Set([...ignoreFields, ...paths])] } : {};
}

/** Omits the innermost bulky parts that have a name, so that what stands beside them is still compared. */
function withoutBulk(value: Json, location: Location): Lightened {
  if (sizeOf(value) <= BULKY) return { value, omitted: [] };
  if (!isObject(value) || Object.values(value).every((part) => sizeOf(part) <= BULKY))
    return { value: null, omitted: [{ path: dotPathOf(location), part: value }] };
  const parts = Object.entries(value).map(([key, part]) => [key, withoutBulk(part, [...location, key])] as const);
  return {
    value: Object.fromEntries(parts.map(([key, part]) => [key, part.value])),
    omitted: parts.flatMap(([, { omitted }]) => omitted),
  };
}
