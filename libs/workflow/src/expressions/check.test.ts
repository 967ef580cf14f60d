import { parseShape, shapeIssues } from '../values/schemas.js';
import { checkSchema, holds, OPERATORS } from './check.js';
import { scopeOf } from './scope.js';

const check = (data, operator, value, path = 'data') => holds({ path, operator, value }, scopeOf({}, { data }));

test.each([
  [{ a: 1, b: 2 }, 'equals', { b: 2, a: 1 }, true],
  [null, 'equals', null, true],
  ['1', 'equals', 1, false],
  ['1', 'notEquals', 1, true],
  ['steel', 'contains', 'tee', true],
  ['a1', 'contains', 1, false],
  [[{ a: 1 }], 'contains', { a: 1 }, true],
  [[{ a: 1, b: 2 }], 'contains', { a: 1 }, false],
  [{ a: 1, b: 2 }, 'contains', { a: 1 }, true],
  [{ a: { b: 1, c: 2 } }, 'contains', { a: { b: 1 } }, false],
  [null, 'exists', undefined, true],
  [false, 'notExists', undefined, false],
  ['order 12', 'matches', '\\d+$', true],
  ['é/', 'matches', '^(?<letter>\\u00e9)\\/$', true],
  ['a\n', 'matches', '^a$', false],
  [12, 'matches', '12', false],
  [`${'a'.repeat(5_000)}!`, 'matches', '^(a+)+$', false],
  [2n ** 64n + 1n, 'gt', 2n ** 64n, true],
  [2n ** 64n, 'gte', 0.5, true],
  ['10', 'lt', '9', true],
  [1, 'lte', 1, true],
  [1, 'lt', 1, false],
])('comparison %# gives the expected result', (data, operator, value, result) => {
  expect(check(data, operator, value)).toBe(result);
});

test('a path that finds nothing satisfies only notExists', () => {
  expect(OPERATORS.filter((operator) => check({}, operator, 'a', 'data.nope'))).toEqual(['notExists']);
});

test('a query with no match does not exist, but equals an empty array', () => {
  const on = (operator) => check([], operator, [], '$.output[*]');
  expect(['exists', 'notExists', 'equals'].map(on)).toEqual([false, true, true]);
});

test('ordering unlike types is an error that names both', () => {
  expect(() => check(null, 'gt', 5)).toThrow('gt needs two numbers or two strings, but got null ("data") and number');
});

test('a pattern that needs backtracking is refused with the reason', () => {
  for (const pattern of ['a(?=b)', '(?<!a)b', '(a)\\1'])
    expect(() => check('a', 'matches', pattern)).toThrow('linear time');
});

test('all, any and not combine, and stop once the result is known', () => {
  const [yes, no, broken] = ['exists', 'notExists', 'gt'].map((operator) => ({ path: 'data', operator, value: 'a' }));
  const checks = [{ all: [] }, { any: [] }, { all: [no, broken] }, { any: [no, yes, broken] }, { not: { not: yes } }];
  expect(checks.map((each) => holds(each, scopeOf({}, { data: 1 })))).toEqual([true, false, false, true, true]);
});

test.each([
  [{ path: 'a', operator: 'gt' }, 'value is required with gt'],
  [{ path: 'a', operator: 'exists', value: false }, 'value cannot be false with exists'],
  [{ any: [{ not: { path: 'a', operator: 'is', value: 1 } }] }, 'any[0].not.operator must be one of equals'],
  [{ all: [], any: [] }, 'unknown key "any"'],
  ['a > 1', 'must be an object'],
])('%j is malformed', (given, message) => {
  expect(shapeIssues(parseShape(checkSchema, given).error)).toMatchObject([
    { message: expect.stringContaining(message) },
  ]);
});
