import { configFaults, run, runLoop, runNode, workflowOf } from '../../test/run.js';

const fn = (id, code, more) => ({ id, type: 'function', config: { code }, ...more });
const evaluate = (code, options) => runNode('function', { code }, options);

test('reads data, inputs, context, item and index', async () => {
  const body = fn('f', 'return [data, inputs, Object.keys(context), item, index]', { inputs: { n: 't.n' } });
  const { output } = await runLoop({ items: ['a'] }, body, { input: { n: 1 } });
  expect(output.results).toEqual([{ f: [{ item: 'a', index: 0 }, { n: 1 }, ['t', 'each'], 'a', 0] }]);
});

test('its code is not a template', async () => {
  expect((await evaluate('return "{{data}}"')).output).toBe('{{data}}');
});

test('cannot alter the output of another node', async () => {
  const { context } = await evaluate('data.xs.push(2); context.t.xs.push(3); return 1', { input: { xs: [1] } });
  expect(context.t).toEqual({ xs: [1] });
});

test('returning nothing leaves a gap', async () => {
  expect((await run(workflowOf([fn('f', 'return')]))).status).toBe('completed_with_gaps');
});

test('its console lines reach the log of the run, though it throws', async () => {
  const { logs, error } = await evaluate('console.warn("low", { n: 1 }); throw new Error("no rows")');
  expect(logs).toMatchObject([{ level: 'warn', message: 'low {"n":1}', nodeId: 'n' }]);
  expect(error).toBe('no rows');
});

test("follows the case's clock and seed", async () => {
  const [code, now] = ['return [new Date(), Math.random()]', '2030-01-02T03:04:05.000Z'];
  const [first, again, other] = await Promise.all([1, 1, 2].map((seed) => evaluate(code, { now, seed })));
  expect(first.output[0]).toBe(now);
  expect(again.output).toEqual(first.output);
  expect(other.output[1]).not.toBe(first.output[1]);
});

test("is held to the node's timeoutSeconds", async () => {
  expect((await evaluate('for (;;);', { node: { timeoutSeconds: 0.1 } })).error).toBe('timed out after 0.1 s');
});

test.each([
  ['const a = 1;\nreturn a +', 'Unexpected token (2:10)'],
  ['}}); (async function () {{', 'Unexpected token (1:0)'],
])('the syntax error in %j is found by validation', (code, fault) => {
  expect(configFaults('function', { code })).toEqual([`config.code has a syntax error: ${fault}`]);
});
