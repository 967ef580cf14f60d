import { configFaults, runNode } from '../../test/run.js';

test('stores the content as UTF-8, and describes the file', async () => {
  const { output, files } = await runNode('write-file', { name: 'Report.CSV', content: 'é,1' });
  expect(output).toEqual({ name: 'Report.CSV', size: 4, mediaType: 'text/csv', id: expect.any(String) });
  expect(files).toMatchObject([{ ...output, text: 'é,1' }]);
});

test('writes other values as JSON', async () => {
  const { files } = await runNode('write-file', { name: 'a.json', content: '{{data}}' }, { input: [2n ** 64n] });
  expect(files).toMatchObject([{ mediaType: 'application/json', text: '[18446744073709551616]' }]);
});

test('takes a given media type, and plain text where the name says nothing', async () => {
  const typeOf = async (config) => (await runNode('write-file', { content: '', ...config })).output.mediaType;
  expect(await typeOf({ name: 'a.txt', mediaType: 'text/x-log' })).toBe('text/x-log');
  expect(await typeOf({ name: 'notes' })).toBe('text/plain');
  expect(await typeOf({ name: 'zip' })).toBe('text/plain');
  expect(configFaults('write-file', { name: 'a', content: '', mediaType: 'a/b\r\nc: d' })).toHaveLength(1);
});

test.each(['../a', 'a/b', 'a\\b', '..', '', 'a\nb'])('refuses the name %j, and stores nothing', async (input) => {
  const { error, files } = await runNode('write-file', { name: '{{data}}', content: '' }, { input });
  expect(error).toMatch(/^name must/);
  expect(files).toEqual([]);
});
