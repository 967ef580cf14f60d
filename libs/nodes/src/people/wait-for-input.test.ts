import { runNode } from '../../test/run.js';

const answer = (schema, n) => runNode('wait-for-input', { ...(schema && { schema }) }, { answers: { n } });

test('without a schema any answer is its output', async () => {
  expect((await answer(undefined, 0)).output).toBe(0);
});

test('with one, the answer must fit', async () => {
  const schema = { properties: { age: { type: 'integer' } } };
  expect((await answer(schema, { age: 7 })).output).toEqual({ age: 7 });
  expect((await answer(schema, { age: '7' })).error).toMatch(/does not fit: \$\.age: .*integer/);
});

test('a broken schema fails it before anyone is asked', async () => {
  expect((await runNode('wait-for-input', { schema: { type: 'whole' } })).error).toMatch(/schema/i);
});
