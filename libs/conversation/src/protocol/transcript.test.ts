import fc from 'fast-check';
import { EMPTY_TRANSCRIPT, withEvent } from './transcript.js';

const message = (turn, text = turn) => ({
  type: 'message',
  turn,
  message: { id: turn, text, attachments: [], speak: false },
});
const token = (turn, offset, text, answer = true) => ({
  type: 'token',
  turn,
  nodeId: 'm',
  call: 'reply',
  offset,
  text,
  answer,
});
const ended = (turn, status, answer = null) => ({ type: 'turn.ended', turn, status, answer, error: null });
const after = (...events) => events.reduce(withEvent, EMPTY_TRANSCRIPT);
const shown = (...events) => after(...events).turns.map((turn) => `${turn.message.text} ${turn.status} ${turn.answer}`);

test("an answer grows with its own tokens, and starts over with its model's call", () => {
  const begun = [
    message('a'),
    { type: 'turn.started', turn: 'a' },
    token('a', 0, 'Hel'),
    token('a', 0, 'other', false),
    token('a', 3, 'lo'),
  ];
  expect(shown(...begun)).toEqual(['a running Hello']);
  expect(shown(...begun, token('a', 0, 'Hi'))).toEqual(['a running Hi']);
});

test.each([
  ['completed', 'Whole', 'a completed Whole'],
  ['stopped', null, 'a stopped Part'],
  ['failed', null, 'a failed '],
])('a turn that has %s shows what it should of its tokens', (status, answer, line) => {
  expect(shown(message('a'), token('a', 0, 'Part'), ended('a', status, answer))).toEqual([line]);
});

test('a rerun removes its turn and those after it, a clearing removes all, and their late events change nothing', () => {
  const three = ['a', 'b', 'c'].map((turn) => message(turn));
  expect(shown(...three, { type: 'truncated', turn: 'b' }, ended('c', 'stopped'))).toEqual(['a queued ']);
  expect(shown(...three, { type: 'cleared' }, token('a', 0, 'late'))).toEqual([]);
});

test('a spoken message gets its transcript, and other turns keep their identity', () => {
  const before = after(message('a'), message('b', ''), { type: 'queue', length: 1 });
  const { turns, queue } = withEvent(before, { type: 'transcript', turn: 'b', text: 'heard' });
  expect([turns[1].message.text, queue]).toEqual(['heard', 1]);
  expect(turns[0]).toBe(before.turns[0]);
});

test('however an answer is cut into tokens, it is shown whole', () => {
  fc.assert(
    fc.property(fc.array(fc.string()), (pieces) => {
      const tokens = pieces.map((piece, at) => token('a', pieces.slice(0, at).join('').length, piece));
      expect(after(message('a'), ...tokens).turns[0].answer).toBe(pieces.join(''));
    }),
    { seed: 1 },
  );
});
