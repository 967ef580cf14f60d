import fc from 'fast-check';
import { PassageIndex } from './passage-index.js';
import { splitPassages } from './split.js';

const documentOf = (id, text, vector?) => ({ id, metadata: {}, model: 'm', passages: [{ text, vector }] });
function indexOf(...documents) {
  const index = new PassageIndex();
  for (const document of documents) index.add(document);
  return index;
}
const found = (index, text, embedding?) => index.search({ text, embedding, limit: 5 }).map(({ document }) => document);

const shop = indexOf(
  documentOf('refunds', 'Refunds are paid in five days.', [1, 0]),
  documentOf('shipping', 'Parcels ship in two days from our café.', [0, 1]),
  documentOf('tokyo', '東京の倉庫 constructor'),
);

it('finds passages by their words, whatever the case, accents or endings', () => {
  expect(found(shop, 'How many days does a REFUND take?')).toEqual(['refunds', 'shipping']);
  expect(['cafe', '東京', 'constructor', 'what is the'].map((text) => found(shop, text))).toEqual([
    ['shipping'],
    ['tokyo'],
    ['tokyo'],
    [],
  ]);
});

it('also finds them by meaning, but only with vectors of the same model', () => {
  expect(found(shop, 'money back', { model: 'm', vector: [9, 1] })).toEqual(['refunds', 'shipping']);
  expect(found(shop, 'money back', { model: 'other', vector: [9, 1] })).toEqual([]);
  expect(() => found(shop, 'money', { model: 'm', vector: [1] })).toThrow("the query's vector has 1 numbers");
});

it('ranks alike however its documents came and went', () => {
  const text = fc.array(fc.constantFrom('tea', 'milk', 'cup', 'pot'), { minLength: 1 }).map((all) => all.join(' '));
  const property = fc.property(fc.array(fc.tuple(fc.constantFrom('a', 'b', 'c'), text)), text, (edits, query) => {
    const [grown, fresh] = [edits, [...new Map(edits)].reverse()].map((all) =>
      indexOf(...all.map(([id, words]) => documentOf(id, words))).search({ text: query, limit: 5 }),
    );
    expect(grown).toEqual(fresh);
  });
  fc.assert(property, { seed: 1 });
});

it('splits a text before a heading rather than inside a paragraph', () => {
  expect(splitPassages('# One\n\nFirst part.\n\n# Two\n\nSecond part. More.', 40)).toEqual([
    '# One\n\nFirst part.',
    '# Two\n\nSecond part. More.',
  ]);
});

it.each(['\r\n', '\r'])('splits a text whose lines end in %j as any other', (end) => {
  const text = ['# One', '', 'First part.', '', '# Two', '', 'Second part.'].join(end);
  expect(splitPassages(text, 22)).toEqual(['# One\n\nFirst part.', '# Two\n\nSecond part.']);
});

it('splits any text within the size, and loses only space', () => {
  const text = fc.string({ unit: fc.constantFrom('a', ' ', '\n', '. ', '# ', '😀'), maxLength: 200, size: 'max' });
  const property = fc.property(text, fc.integer({ min: 2, max: 30 }), (whole, size) => {
    const passages = splitPassages(whole, size);
    expect(passages.join('').replace(/\s/g, '')).toBe(whole.replace(/\s/g, ''));
    expect(passages.filter((passage) => passage.length > size || !passage.isWellFormed())).toEqual([]);
  });
  fc.assert(property, { seed: 1 });
});
