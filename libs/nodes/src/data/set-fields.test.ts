import { decode, encode } from '@greenroom/workflow';
import { configFaults, runNode } from '../../test/run.js';

test('gives its fields alone', async () => {
  const { output } = await runNode('set-fields', { fields: { b: '{{data.a}}' } }, { input: { a: 0 } });
  expect(output).toEqual({ b: 0 });
});

test('with keep, lays them over data, whatever the keys', async () => {
  const input = decode('{"__proto__":1,"a":{"x":1}}');
  const { output } = await runNode('set-fields', { fields: { a: { y: 2 } }, keep: true }, { input });
  expect(encode(output)).toBe('{"__proto__":1,"a":{"y":2}}');
});

test('cannot keep data that is not an object', async () => {
  const { error } = await runNode('set-fields', { fields: {}, keep: true }, { input: [1] });
  expect(error).toBe('keep needs data to be an object, not [1]');
});

test('needs fields, which may be one template', async () => {
  expect(configFaults('set-fields', {})).toEqual(['config.fields is required']);
  expect((await runNode('set-fields', { fields: '{{data}}' }, { input: 1 })).error).toBe('fields must be an object');
});
