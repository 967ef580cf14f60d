import { decode, encode } from '@greenroom/workflow';
import { configFaults } from '../../test/run.js';
import { manual } from './manual.js';

const start = (attributes, inputs) => manual.fromInputs(inputs, manual.config.parse({ attributes }));

test('without attributes any input passes, and none is an empty object', () => {
  expect([undefined, null, [1]].map((inputs) => start(undefined, inputs))).toEqual([{}, null, [1]]);
});

test('defaults fill what is absent, and other keys pass through', () => {
  const attributes = { n: { type: 'number', default: 5 }, on: { default: true }, note: 'text' };
  expect(start(attributes, { on: false, extra: 1 })).toEqual({ n: 5, on: false, extra: 1 });
});

test('an attribute may be named __proto__', () => {
  const output = start([{ name: '__proto__', default: 1 }], decode('{"a":2}'));
  expect(encode(output)).toBe('{"a":2,"__proto__":1}');
});

test('every input that does not fit is named', () => {
  const attributes = [
    { name: 'who', required: true },
    { key: 'n', type: 'Integer' },
    { id: 'plan', type: 'select', options: ['free', { value: 'pro', label: 'Pro' }] },
    'anything',
  ];
  expect(() => start(attributes, { n: '1', plan: 'Pro' })).toThrow(
    'the input "who" is required; the input "n" must be a whole number, not "1"; ' +
      'the input "plan" must be one of ["free","pro"], not "Pro"',
  );
  expect(() => start(attributes, [])).toThrow('the inputs must be an object, not []');
  expect(start(attributes, { who: '', n: 2n ** 64n, plan: 'pro' }).plan).toBe('pro');
});

test.each([
  [{ type: 'dropdown' }, '.options is required for a dropdown'],
  [{ type: 'dropdown', options: [] }, '.options must not be empty'],
  [{ options: ['a', 'a'] }, '.options[1] repeats an earlier option'],
  [{ options: [null] }, '.options[0] must be text, a number, true or false, or {value, label}'],
  [{ type: 'number', options: ['a'] }, '.options[0] must be a number, not "a"'],
  [{ options: ['a'], default: 'b' }, '.default must be one of ["a"], not "b"'],
  [{ type: 'date', default: '2026-02-30' }, '.default must be a date'],
  [{ type: 'colour' }, '.type must be one of string, textarea'],
])('%j is invalid', (attribute, fault) => {
  expect(configFaults('manual', { attributes: [{ name: 'x', ...attribute }] })).toEqual([
    expect.stringContaining(`config.attributes[0]${fault}`),
  ]);
});

test('two attributes cannot share a name', () => {
  expect(configFaults('manual', { attributes: ['a', 'a'] })).toEqual(['config.attributes[1] repeats an earlier name']);
});
