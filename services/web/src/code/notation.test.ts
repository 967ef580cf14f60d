import fc from 'fast-check';
import { looseJson, strictJson } from './notation';

describe('the loose notation', () => {
  it.each([
    ['12', 12],
    ['"12"', '12'],
    ['twelve', 'twelve'],
    ['{{data.n}}', '{{data.n}}'],
    ['[1, 2', '[1, 2'],
    ['null', null],
    ['9007199254740993', 9007199254740993n],
    ['', undefined],
  ])('reads %s', (text, value) => expect(looseJson.read(text)).toEqual(value));

  it('gives back whatever it wrote, also a text that looks like JSON', () => {
    const values = fc.oneof(
      fc.json(),
      fc.string(),
      fc.json().map((text) => JSON.parse(text)),
    );
    fc.assert(
      fc.property(values, (value) => void expect(looseJson.read(looseJson.write(value))).toEqual(value)),
      { seed: 1 },
    );
  });
});

it('refuses text that is not JSON in the strict notation', () => {
  expect(() => strictJson.read('{"a": ')).toThrow(/JSON/);
});
