import fc from 'fast-check';
import { chatInput, endingOf, HISTORY_TURNS } from './turn.js';

const historyAfter = (earlier) => chatInput({ text: 'now', attachments: [] }, earlier).history;

test('a turn that got no answer is in the history by its message alone', () => {
  expect(
    historyAfter([
      { said: 'a', answer: null },
      { said: 'b', answer: 'c' },
    ]),
  ).toEqual([
    { role: 'user', content: 'a' },
    { role: 'user', content: 'b' },
    { role: 'assistant', content: 'c' },
  ]);
});

test('the history is the newest turns that fit, with no gap', () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(1, 1, 1, 1, 400_000), { maxLength: 70, size: 'max' }), (sizes) => {
      const earlier = sizes.map((size, at) => ({ said: String(at), answer: 'x'.repeat(size) }));
      const kept = historyAfter(earlier)
        .filter(({ role }) => role === 'user')
        .map(({ content }) => Number(content));
      expect(kept).toEqual([...sizes.keys()].slice(sizes.length - kept.length));
      const large = (count) => sizes.slice(sizes.length - count).filter((size) => size > 1).length;
      expect(large(kept.length)).toBeLessThan(3);
      expect(kept.length === Math.min(sizes.length, HISTORY_TURNS) || large(kept.length + 1) === 3).toBe(true);
    }),
    { seed: 1, numRuns: 50 },
  );
});

test.each([
  [{ output: 'Hi' }, 'completed', { status: 'completed', answer: 'Hi', error: null }],
  [
    { output: { response: 'Hi' } },
    'completed',
    { status: 'completed', answer: 'Hi', output: { response: 'Hi' }, error: null },
  ],
  [
    { output: [1n << 70n] },
    'completed',
    { status: 'completed', answer: '[1180591620717411303424]', output: [1n << 70n], error: null },
  ],
  [
    { output: 'Hi', status: 'failed', error: 'later' },
    'completed',
    { status: 'completed', answer: 'Hi', error: 'later' },
  ],
  [{ status: 'failed', error: 'broke' }, 'skipped', { status: 'failed', answer: null, error: 'broke' }],
  [{ status: 'cancelled', error: 'stop' }, 'skipped', { status: 'stopped', answer: null, error: null }],
  [
    { output: 'not an answer' },
    'skipped',
    { status: 'failed', answer: null, error: 'the run reached no exit, so there is no answer' },
  ],
])('a turn ends as its run and its exit did (%#)', (run, exit, ending) => {
  expect(
    endingOf({ status: 'completed', error: null, output: null, nodes: { out: { status: exit } }, ...run }, ['out']),
  ).toEqual(ending);
});
