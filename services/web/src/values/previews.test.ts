import { attachmentsIn, rowsIn } from './previews';

it('previews stored files and inline media, and no address elsewhere', () => {
  const file = { id: '../me', name: 'a.png', mediaType: 'image/png' };
  const value = {
    deep: [file, file],
    sound: 'data:audio/wav;base64,AA',
    page: 'data:text/html,<b>',
    remote: 'https://example.com/a.png',
  };
  expect(attachmentsIn(value).map(({ url }) => url)).toEqual(['data:audio/wav;base64,AA', '/api/v1/files/..%2Fme']);
});

it('finds a list of records, with the columns of all of them', () => {
  expect(rowsIn({ tags: ['a'], rows: [{ a: 1 }, { b: 2 }] })).toMatchObject({ key: 'rows', columns: ['a', 'b'] });
  expect([rowsIn([]), rowsIn([1]), rowsIn('text')]).toEqual([undefined, undefined, undefined]);
});
