import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import PdfDocument from 'pdfkit';
import { knowledgeIn } from './offline-knowledge.js';

const folder = mkdtempSync(join(tmpdir(), 'knowledge-'));
afterAll(() => rmSync(folder, { recursive: true }));
mkdirSync(join(folder, 'knowledge/help/money'), { recursive: true });
const write = (name, content) => writeFileSync(join(folder, 'knowledge/help', name), content);
const found = async (text, knowledge = knowledgeIn(folder), base = 'help') =>
  (await knowledge.search(base, { text, limit: 5 })).map(({ document }) => document).sort();

it('searches the text, Markdown and PDF files of a folder, as they are now', async () => {
  const pdf = new PdfDocument().text('Refunds need a receipt.');
  pdf.end();
  write('terms.pdf', Buffer.concat(await pdf.toArray()));
  write('money/refunds.md', '# Refunds\n\nFive days.');
  write('shipping.txt', 'Two days.');
  write('refunds.png', 'refunds');
  expect(await found('refund')).toEqual(['money/refunds.md', 'terms.pdf']);
  write('shipping.txt', 'No refund of postage.');
  expect(await found('postage')).toEqual(['shipping.txt']);
});

it('refuses a file that is not UTF-8, and says what to do', async () => {
  mkdirSync(join(folder, 'knowledge/old'));
  write('../old/menu.txt', Buffer.from('café', 'latin1'));
  await expect(found('café', knowledgeIn(folder), 'old')).rejects.toThrow(/old.menu\.txt: .*; save it as UTF-8$/);
});

it('keeps what a run adds to that run', async () => {
  const knowledge = knowledgeIn(folder);
  await knowledge.add('notes', { id: 'n', metadata: {}, passages: [{ text: 'A teapot' }] });
  expect(await found('teapot', knowledge, 'notes')).toEqual(['n']);
  await expect(found('teapot', knowledgeIn(folder), 'notes')).rejects.toThrow('no knowledge base is named "notes"');
  await expect(found('teapot', knowledge, '..')).rejects.toThrow('cannot name a knowledge base');
});
