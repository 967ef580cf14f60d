import { decode } from './codec.js';
import { deepEqual } from './json.js';

test.each([
  [{ a: 1, b: [2] }, { b: [2], a: 1 }, true],
  [2n ** 60n, 2 ** 60, true],
  [0, -0, true],
  [2n ** 60n + 1n, 2n ** 60n, false],
  [1, '1', false],
  [[], {}, false],
  [{ a: null }, { b: null }, false],
  [decode('{"__proto__":{}}'), { a: {} }, false],
])('deepEqual(%p, %p) is %s', (a, b, equal) => {
  expect([deepEqual(a, b), deepEqual(b, a)]).toEqual([equal, equal]);
});
