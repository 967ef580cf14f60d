import { once } from 'node:events';
import { createServer } from 'node:http';
import { decode } from '@greenroom/workflow';
import fc from 'fast-check';
import { compileSchema, IgnoredFields } from './index.js';

const DRAFT_07 = 'http://json-schema.org/draft-07/schema#';
const check = async (schema, value, ignored = []) => (await compileSchema(schema))(value, IgnoredFields.parse(ignored));
const fits = async (schema, value, ignored?) => (await check(schema, value, ignored)).length === 0;

describe('violations', () => {
  test('each violated keyword is one entry, and its parents are none', async () => {
    const row = { properties: { 'unit price': { type: 'number', enum: [1] } } };
    const schema = { allOf: [{ properties: { total: { minimum: 2000 }, rows: { items: { $ref: '#/$defs/row' } } } }] };
    expect(await check({ ...schema, $defs: { row } }, { total: 1500, rows: [{}, { 'unit price': '1' }] })).toEqual([
      { path: '$.total', keyword: 'minimum', message: 'expected number >= 2000, got 1500' },
      { path: '$.rows[1]["unit price"]', keyword: 'type', message: 'expected number, got string "1"' },
      { path: '$.rows[1]["unit price"]', keyword: 'enum', message: 'expected one of [1], got "1"' },
    ]);
  });

  test.each([
    [{ required: ['a', 'b'] }, { b: 1 }, '$.a', 'expected "a" to be present, got {"b":1}'],
    [{ required: ['a', 'b'] }, {}, '$', 'expected "a", "b" to be present, got {}'],
    [{ additionalProperties: false }, { x: 1 }, '$.x', 'expected nothing here, got 1'],
    [false, 1, '$', 'expected nothing here, got 1'],
    [{ const: null }, 0, '$', 'expected null, got 0'],
    [{ maxLength: 1 }, '😀😀', '$', 'expected at most 1 characters, got 2'],
    [{ pattern: '^a' }, 'b', '$', 'expected text matching /^a/, got "b"'],
    [{ dependentRequired: { a: ['b'] } }, { a: 1 }, '$', 'expected "b" beside "a", got {"a":1}'],
    [{ contains: { const: 1 } }, [2, 3], '$', 'expected at least 1 of the items to fit "contains", got [2,3]'],
    [{ if: { minimum: 5 }, then: { multipleOf: 2 } }, 7, '$', 'expected a multiple of 2, got 7'],
    [{ anyOf: [{ const: 1 }, { const: 2 }] }, 3, '$', expect.stringContaining('expected 1, got 3; $: expected 2')],
  ])('%j says what is wrong with %j', async (schema, value, path, message) => {
    expect(await check(schema, value)).toMatchObject([{ path, message }]);
  });

  test.each(['constructor', 'toString', '__proto__'])(
    '%s means nothing as a keyword, but names a key',
    async (name) => {
      const schema = decode(`{"${name}":1,"properties":{"${name}":{"type":"string","${name}":{}}}}`);
      expect(await check(schema, decode(`{"${name}":1}`))).toMatchObject([{ path: `$.${name}`, keyword: 'type' }]);
      expect(await check(schema, {})).toEqual([]);
    },
  );

  test('keys such as __proto__ and a lone surrogate are like any other', async () => {
    const schema = decode('{"required":["__proto__"],"additionalProperties":{"type":"string"}}');
    expect(await check(schema, decode('{"__proto__":1,"\\udc59":2}'))).toMatchObject([
      { path: '$.__proto__' },
      { path: '$["\\udc59"]' },
    ]);
    expect(await fits(schema, {})).toBe(false);
  });

  test('any value equals itself under const, whatever keywords it seems to hold', async () => {
    const value = fc.dictionary(fc.constantFrom('$ref', '$id', '$schema', '$anchor', 'const'), fc.jsonValue());
    await fc.assert(
      fc.asyncProperty(value, async (it) => (await fits({ const: it }, it)) && !(await fits({ const: it }, [it]))),
      { seed: 1, numRuns: 50 },
    );
  });
});

describe('numbers', () => {
  const big = 7300000000000000123n;

  test.each([
    ['type', 'integer', true],
    ['const', big, true],
    ['const', big + 1n, false],
    ['enum', [big - 1n, 1], false],
    ['maximum', big - 1n, false],
    ['exclusiveMinimum', big - 1n, true],
    ['multipleOf', 2, false],
    ['multipleOf', 0.5, true],
  ])('a large integer is exact under %s %s', async (keyword, given, expected) => {
    expect(await fits({ [keyword]: given }, big)).toBe(expected);
  });

  test('large integers that differ in the last digit are unique', async () => {
    expect(await fits({ uniqueItems: true }, [big, big + 1n])).toBe(true);
    expect(await fits({ uniqueItems: true }, [{ id: big }, { id: big }])).toBe(false);
  });

  test('multiples are decimal', async () => {
    expect(await fits({ multipleOf: 0.01 }, 19.99)).toBe(true);
    expect(await fits({ multipleOf: 1 }, 1e-9)).toBe(false);
  });
});

describe('schemas', () => {
  test('the dialect is 2020-12 unless draft-07 or 2019-09 is named', async () => {
    const items = [{ type: 'string' }];
    expect(await fits({ $schema: DRAFT_07, items }, [1])).toBe(false);
    expect(await fits({ $schema: 'https://json-schema.org/draft/2019-09/schema', items }, ['a', 1])).toBe(true);
    await expect(compileSchema({ items })).rejects.toThrow('broken at $.items');
  });

  test('a draft-07 schema may keep its definitions beside its $ref', async () => {
    const schema = { $schema: DRAFT_07, $ref: '#/definitions/n', definitions: { n: { type: 'number' } } };
    expect([await fits(schema, 1), await fits(schema, 'a')]).toEqual([true, false]);
  });

  test.each([
    [{ type: 'integr' }, 'broken at $.type'],
    [{ pattern: '(' }, 'Invalid regular expression'],
    [{ $ref: '#/$defs/gone' }, 'broken'],
    ['object', 'expected object or boolean'],
  ])('%j is refused', async (schema, message) => {
    await expect(compileSchema(schema)).rejects.toThrow(message);
  });

  test('a $ref that leads only to itself is an error', async () => {
    await expect(check({ $ref: '#' }, 1)).rejects.toThrow('leads back to itself');
  });

  test('schemas with the same $id neither collide nor see each other', async () => {
    const $id = 'https://example.test/order';
    const verdicts = await Promise.all(['string', 'number'].map((type) => fits({ $id, type }, 1)));
    expect(verdicts).toEqual([false, true]);
    await expect(compileSchema({ $ref: $id })).rejects.toThrow('nothing is fetched');
  });

  test('a schema cannot redefine a dialect for the others', async () => {
    const $vocabulary = { 'https://json-schema.org/draft/2020-12/vocab/core': true };
    await compileSchema({ $id: 'https://json-schema.org/draft/2020-12/schema', $vocabulary });
    expect(await fits({ maximum: 41 }, 42)).toBe(false);
  });

  test('a $ref is never fetched', async () => {
    let requests = 0;
    const server = createServer((_request, response) => response.end(String((requests += 1)))).listen(0, '127.0.0.1');
    await once(server.unref(), 'listening');
    for (const $ref of [`http://127.0.0.1:${server.address().port}/a.schema.json`, import.meta.url]) {
      await expect(compileSchema({ $ref })).rejects.toThrow('nothing is fetched');
    }
    server.close();
    expect(requests).toBe(0);
  });
});

describe('patterns', () => {
  const hostile = `${'a'.repeat(60)}!`;

  test('one that would backtrack gives its answer', async () => {
    expect(await fits({ pattern: '^(a+)+$' }, hostile)).toBe(false);
    const keys = { patternProperties: { '^(a+)+$': true }, additionalProperties: false };
    expect(await fits(keys, { [hostile]: 1 })).toBe(false);
  });

  test('lookaheads and Unicode spaces work as in JavaScript', async () => {
    expect(await fits({ pattern: '^(?=.*\\d)\\w+$' }, 'a1')).toBe(true);
    expect(await fits({ pattern: '^(?=.*\\d)\\w+$' }, 'ab')).toBe(false);
    expect(await fits({ pattern: '^\\s$' }, '\u00a0')).toBe(true);
  });

  test('a lookahead that backtracks is stopped', async () => {
    await expect(check({ pattern: '^(?=a)(a+)+$' }, hostile)).rejects.toThrow('longer than the limit');
  });
});

describe('an ignored field', () => {
  const isOne = { properties: { x: { const: 1 } }, required: ['x'] };

  test.each([
    isOne,
    { not: isOne },
    { not: { required: ['x'] } },
    { additionalProperties: false, properties: { y: true } },
    { unevaluatedProperties: false, properties: { y: true } },
    { propertyNames: { const: 'y' } },
    { minProperties: 2, maxProperties: 2 },
    { dependentRequired: { y: ['x'], x: ['z'] } },
    { const: { x: 9, y: 1 } },
    { oneOf: [isOne, { properties: { x: { const: 2 } } }] },
    { if: isOne, then: false, else: { required: ['y'] } },
    { if: isOne, else: false },
  ])('is free of %j, present or absent', async (schema) => {
    for (const value of [{ y: 1 }, { x: 1, y: 1 }, { x: 'other', y: 1 }]) {
      expect(await check(schema, value, ['x'])).toEqual([]);
    }
  });

  test('does not free its siblings, or a field of the same name elsewhere', async () => {
    const schema = { required: ['x'], properties: { rows: { items: { required: ['x', 'y'] } } } };
    const paths = (await check(schema, { rows: [{}] }, ['$.rows[*].x'])).map(({ path }) => path);
    expect(paths).toEqual(['$.x', '$.rows[0].y']);
  });

  test('may be an element of an array, and the others keep their places', async () => {
    const schema = { prefixItems: [{ const: 1 }, { const: 2 }] };
    expect(await check(schema, [0, 0], ['0'])).toMatchObject([{ path: '$[1]' }]);
  });
});
