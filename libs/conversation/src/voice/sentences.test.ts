import fc from 'fast-check';
import { firstSentence, sentencesOf } from './sentences.js';

test.each([
  [
    'It ships today. It costs 3.50 euros! Is that fine?',
    ['It ships today. ', 'It costs 3.50 euros! ', 'Is that fine?'],
  ],
  ['Ask Dr. Smith or J. Doe. They know.', ['Ask Dr. Smith or J. Doe. ', 'They know.']],
  ['It is 3. Come at once.', ['It is 3. ', 'Come at once.']],
  ['No. We are closed.', ['No. ', 'We are closed.']],
  ['Steps:\n1. Pack it.\n2. Send it.', ['Steps:\n', '1. Pack it.\n', '2. Send it.']],
  ['See example.com, e.g. the help page.', ['See example.com, e.g. the help page.']],
  ['今天发货。明天到。', ['今天发货。', '明天到。']],
  ['', []],
])('%j', (text, sentences) => expect(sentencesOf(text)).toEqual(sentences));

test.each(['It costs 3.', 'It ships today.', 'It ships today. ', 'Ask Dr. S'])('%j may still go on', (text) => {
  expect(firstSentence(text)).toBeUndefined();
});

const texts = fc
  .array(
    fc.constantFrom(
      'It',
      'ships',
      'Dr',
      '3',
      '😀',
      '语',
      ' ',
      ' ',
      '.',
      '. ',
      '? ',
      '\n',
      ',',
      'x'.repeat(150),
      '😀'.repeat(99),
    ),
    { maxLength: 40, size: 'max' },
  )
  .map((parts) => parts.join(''));

test('the sentences are the whole text, in pieces of a bounded length that split no character', () => {
  fc.assert(
    fc.property(texts, (text) => {
      const sentences = sentencesOf(text);
      expect(sentences.join('')).toBe(text);
      expect(sentences.filter((it) => it === '' || it.length > 400 || !it.isWellFormed())).toEqual([]);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a sentence that is given while the text is written is the one that the whole text has', () => {
  fc.assert(
    fc.property(texts, fc.nat(500), (text, length) => {
      expect([undefined, sentencesOf(text)[0]]).toContain(firstSentence(text.slice(0, length)));
    }),
    { seed: 1, numRuns: 300 },
  );
});
