import { scopeOf } from '@greenroom/workflow';
import { argumentsFor, readsOf } from './reads.js';

const order = { rate: 2, rows: [1, 2], ship: { to: 'X', by: 'Y' } };
const context = { order, 'a-b': 1 };
const sent = (code) => argumentsFor(readsOf(code), scopeOf(context, { data: order, index: 0 }));

test.each([
  ['return 1 // context', {}],
  ['return other.context + "data"', {}],
  ['return context.order.rate * index', { context: { order: { rate: 2 } }, index: 0 }],
  ['return `${context["a-b"]} ${data?.ship.to}`', { context: { 'a-b': 1 }, data: { ship: { to: 'X' } } }],
  ['return data.rows.length + data.nope.deeper', { data: { rows: [1, 2] } }],
  ['return [data.ship.to, data.ship, data.ship.by]', { data: { ship: order.ship } }],
  ['return context.data', { context: {} }],
])('%s is sent only what it names', (code, args) => {
  expect(sent(code)).toEqual(args);
});

test.each([
  'return { ...context }',
  'const { order } = context',
  'return context[name]',
  'return context["a" + "-b"]',
  'return context.hasOwnProperty("x")',
  'return \\u0063ontext',
  'return eval("con" + "text")',
  'return arguments[2]',
])('%s may read anything, so it is sent the whole context', (code) => {
  expect(sent(code).context).toEqual(context);
});
