import { run, runNode, workflowOf } from '../../test/run.js';

test('what write-pdf sets, over several pages, read-pdf reads', async () => {
  const input = Array.from({ length: 60 }, (_, id) => ({ id, item: `<b>Żółw ${id}</b>` }));
  const content = ['Привет, 12 €', { heading: 'Items' }, { rows: '{{data}}' }];
  const write = { id: 'w', type: 'write-pdf', config: { name: 'a.pdf', title: 'Invoice', content } };
  const { output, error } = await run(
    workflowOf([write, { id: 'r', type: 'read-pdf', config: { file: '{{data}}' } }]),
    { input },
  );
  expect(error).toBeNull();
  expect(output.pages.length).toBeGreaterThan(1);
  expect(output.text.split(/\n+/)).toEqual([
    'Invoice',
    'Привет, 12 €',
    'Items',
    'id item',
    ...input.map(({ id, item }) => `${id} ${item}`),
  ]);
});

test('a character that the font lacks is named', async () => {
  expect((await runNode('write-pdf', { name: 'a.pdf', content: '日本' })).error).toBe(
    'a.pdf: the character "日" (U+65E5) cannot be set',
  );
});

test('a cell that would be cut short is refused', async () => {
  const { error } = await runNode('write-pdf', { name: 'a.pdf', content: { rows: [['word '.repeat(3_000)]] } });
  expect(error).toContain('row 1 of a table is taller than a page');
});

test('a file that is no PDF is refused by name', async () => {
  expect((await runNode('read-pdf', { file: { name: 'a.pdf', content: 'hello' } })).error).toMatch(
    /^a\.pdf: Invalid PDF/,
  );
});
