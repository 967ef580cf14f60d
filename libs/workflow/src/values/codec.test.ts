import fc from 'fast-check';
import { anyJson, SEED } from '../../test/arbitraries.js';
import { decode, decodeInput, encode, preview } from './codec.js';
import { deepEqual } from './json.js';

test('every value survives a round trip, as text that PostgreSQL can hold', () => {
  const property = fc.property(anyJson, fc.constantFrom(undefined, 2), (value, indent) => {
    const text = encode(value, indent);
    expect(text.isWellFormed() && !text.includes('\0')).toBe(true);
    expect(deepEqual(decode(text), value)).toBe(true);
    expect(encode(decode(text), indent)).toBe(text);
  });
  fc.assert(property, SEED);
});

test('a double equals itself after a round trip, however large', () => {
  const double = fc.oneof(
    fc.double({ noNaN: true, noDefaultInfinity: true }),
    fc.bigInt(2n ** 53n, 10n ** 21n).map(Number),
  );
  fc.assert(
    fc.property(double, (number) => deepEqual(decode(encode(number)), number)),
    SEED,
  );
});

test.each([
  ['9007199254740991', 9007199254740991],
  ['-9007199254740993', -9007199254740993n],
  ['"\\\\"', '\\'],
  ['["\\"12345678901234567890", 12345678901234567890]', ['"12345678901234567890', 12345678901234567890n]],
  ['0.12345678901234567', 0.12345678901234566],
  ['12345678901234567890.5', 12345678901234567000],
])('reads %s', (text, value) => {
  expect(decode(text)).toEqual(value);
});

test('refuses what is not JSON, and an endless integer', () => {
  expect(() => decode('[12345678901234567890,]')).toThrow(/JSON/);
  expect(() => decode('1'.repeat(1_001))).toThrow('an integer has more than 1000 digits');
});

test('deep nesting does not overflow the stack', () => {
  expect(decode(`${'['.repeat(50_000)}12345678901234567890${']'.repeat(50_000)}`)).toHaveLength(1);
});

test('a preview is cut short', () => {
  expect([preview('abcdef', 4), preview(undefined), preview([1n])]).toEqual(['"abc…', 'nothing', '[1]']);
});

test('long text from outside is refused unread if it nests too deep, and brackets in strings do not count', () => {
  const brackets = '['.repeat(100_000);
  expect(() => decodeInput(brackets)).toThrow('nested deeper than the limit of 200 levels');
  expect(decodeInput(encode([`\\"${brackets}`]))).toEqual([`\\"${brackets}`]);
  expect(() => decodeInput(`"${brackets}`)).toThrow('Unterminated string');
});
