import { mentions, suggest } from './suggestions';

const samples = { data: { rows: [{ id: 7 }] }, 'get-user': { name: 'Ada' } };
const names = (before, style = 'template') => suggest(before, style, samples)?.names.map(([name]) => name);

it('suggests in a template only inside an open tag', () => {
  expect(names('Hello data.')).toBeUndefined();
  expect(names('{{data}} data.')).toBeUndefined();
  expect(names('{{data}} {{')).toEqual(['data', 'get-user']);
  expect(names('{{upper get-user.')).toEqual(['name']);
});

it('follows lists by either notation, and says which word is replaced', () => {
  expect(names('data.rows.', 'path')).toEqual(['0', 'length']);
  expect(suggest('data.rows[0].i', 'path', samples)).toEqual({ word: 'i', names: [['id', 7]] });
});

it('finds nothing on a prototype', () => expect(names('data.__proto__.', 'path')).toBeUndefined());

it('takes a tag as broken only for a whole reference', () => {
  expect(mentions('{{add (mul gone.n 2) 1}}', ['gone.n'])).toBe(true);
  expect(mentions('{{data.gone.n}}', ['gone.n'])).toBe(false);
});
