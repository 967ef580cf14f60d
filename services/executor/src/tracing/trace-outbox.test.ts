import { jest } from '@jest/globals';
import { TraceOutbox } from './trace-outbox.js';

const span = (position, status) => ({ position, status });
let sent, outbox;
beforeEach(() => {
  jest.useFakeTimers();
  sent = [];
  outbox = new TraceOutbox((trace) => sent.push(trace));
});
afterEach(() => jest.useRealTimers());

test('a span that changes while it is held is sent once, as it last was, with every line', () => {
  outbox.hold({ spans: [span(0, 'running'), span(1, 'running')], logs: ['a'] });
  jest.advanceTimersByTime(99);
  outbox.hold({ spans: [span(1, 'completed')], logs: ['b'] });
  expect(sent).toEqual([]);
  jest.advanceTimersByTime(1);
  expect(sent).toEqual([{ spans: [span(0, 'running'), span(1, 'completed')], logs: ['a', 'b'] }]);
});

test('what a commit takes along is not sent again', () => {
  outbox.hold({ spans: [span(0, 'running')], logs: ['a'] });
  const ending = { spans: [span(0, 'completed')], logs: ['b'] };
  expect(outbox.take(ending)).toEqual({ spans: ending.spans, logs: ['a', 'b'] });
  jest.runAllTimers();
  expect(sent).toEqual([]);
});

test('it holds only so much', () => {
  const lines = (count) => ({ spans: [], logs: Array(count).fill('line') });
  outbox.hold(lines(150));
  expect([outbox.overflowsWith(lines(50)), outbox.overflowsWith(lines(51))]).toEqual([false, true]);
});
