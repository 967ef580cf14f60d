import fc from 'fast-check';
import { readForm } from './form-values.js';
import { form, formConfig } from './form.js';

const file = { name: 'a.txt', size: 1, mediaType: 'text/plain', id: 'f' };

function read(field, ...sent) {
  const { fields } = formConfig.parse({ fields: { x: field } });
  const { values, faults } = readForm(fields, [['other', 'dropped'], ...sent.map((value) => ['x', value])]);
  return faults.get('x') ?? values;
}

test.each([
  ['text', ' a\r\nb ', ' a\nb '],
  ['text', '  ', null],
  ['number', ' -12.5 ', -12.5],
  ['number', '0', 0],
  ['number', '3.141', 3.141],
  ['number', '1,5', 1.5],
  ['number', '1,234.5', 1234.5],
  ['number', '1.234,5', 1234.5],
  ['integer', '9007199254740993', 9007199254740993n],
  ['boolean', 'on', true],
  ['boolean', 'false', false],
  ['date', '2024-02-29', '2024-02-29'],
  ['email', ' ada@example.com ', 'ada@example.com'],
  [{ options: [1, { value: 2, label: 'Two' }] }, '2', 2],
  [{ options: [true, false], required: true }, 'false', false],
  [{ type: 'number', default: 5 }, '', null],
  ['file', file, file],
])('as %j, %j is read', (field, sent, x) => {
  expect(read(field, sent)).toEqual({ x });
});

test.each([
  ['number', ['1,234'], 'is ambiguous: "1,234" could be 1234 or 1.234'],
  ['number', ['0x10'], 'must be a number, not "0x10"'],
  ['number', ['1e999'], 'must be a number'],
  ['integer', ['1.5'], 'must be a whole number'],
  ['boolean', ['maybe'], 'must be true or false'],
  ['date', ['2026-02-30'], 'must be a date'],
  ['date', ['01/02/2026'], 'must be a date'],
  ['email', ['a@example.com,b'], 'must be an address'],
  [{ options: ['a'] }, ['b'], 'must be one of ["a"]'],
  ['file', ['{"id":"f"}'], 'must be a file'],
  ['text', [file], 'must be text, not a file'],
  ['text', ['a', 'b'], 'was sent more than once'],
  [{ required: true }, [' '], 'is required'],
  [{ type: 'boolean', required: true }, [], 'is required'],
])('as %j, %j is refused', (field, sent, fault) => {
  expect(read(field, ...sent)).toContain(fault);
});

test('a field that is not sent has its default, but a box that is not ticked is false', () => {
  expect([read({ default: 'a' }), read({ type: 'boolean', default: true })]).toEqual([{ x: 'a' }, { x: false }]);
});

test('any number comes back as it was written', () => {
  const numbers = fc.double({ min: -1e15, max: 1e15, noNaN: true }).map((n) => n + 0);
  fc.assert(
    fc.property(numbers, (x) => expect(read('number', String(x))).toEqual({ x })),
    { seed: 1 },
  );
});

test('inputs from the API are checked, and give the same shape as a submission', () => {
  const config = formConfig.parse({ fields: { n: { type: 'number', required: true }, on: 'boolean', note: 'text' } });
  expect(form.fromInputs({ n: 1, note: null }, config)).toEqual({ n: 1, on: false, note: null });
  expect(() => form.fromInputs({ n: null }, config)).toThrow('the input "n" is required');
});
