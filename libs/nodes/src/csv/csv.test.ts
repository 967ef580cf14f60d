import fc from 'fast-check';
import { run, runNode, workflowOf } from '../../test/run.js';
import { tableIn } from './read-csv.js';

const read = (content, options) =>
  tableIn({ name: 'a.csv', mediaType: 'text/csv', bytes: Buffer.from(content) }, options);
const utf16 = Buffer.from('\uFEFFname\ttotal\r\nZoë\t1,5\r\nBob\t007\r\n', 'utf16le');

describe('read-csv', () => {
  test.each([
    ['commas', 'name,total\nZoë,"1,5"\nBob,007'],
    ['semicolons', 'name;total\r\nZoë;1,5\r\nBob;007\r\n'],
    ['a byte order mark and old line ends', '\uFEFF"name"|total\rZoë|1,5\rBob|007'],
    ['UTF-16', utf16],
    ['UTF-16, big-endian', Buffer.from(utf16).swap16()],
    ['blank rows and empty columns', '\n;;\nname;total;\n\nZoë;1,5;\n;;\nBob;007;\n\n'],
    ['a title', 'Sales, May\n\nname;total\nZoë;1,5\nBob;007'],
    ['a padded title', 'Sales,\nname,total\nZoë,"1,5"\nBob,007'],
    ['sep=', 'sep=:\nname:total\nZoë:1,5\nBob:007'],
    ['spaces after commas', 'name, total\nZoë, "1,5"\nBob, 007'],
  ])('reads a file with %s', async (_form, content) => {
    expect((await read(content)).rows).toEqual([
      { name: 'Zoë', total: '1,5' },
      { name: 'Bob', total: '007' },
    ]);
  });

  test.each([
    ['', {}, []],
    ['note\nhi\na;b\nbye', {}, [{ note: 'hi' }, { note: 'a;b' }, { note: 'bye' }]],
    [',size\n0,5" disk', {}, [{ column1: '0', size: '5" disk' }]],
    ['a,b\n1,2', { skipLines: 1, columns: ['x', 'y'] }, [{ x: '1', y: '2' }]],
    [
      'n;m;o\n-1.234,5;;12345678901234567890',
      { numbers: ['n', 'm', 'o'] },
      [{ n: -1234.5, m: null, o: 12345678901234567890n }],
    ],
    ['n\n(5)\n2.5-\n1.225E+01', { numbers: ['n'] }, [{ n: -5 }, { n: -2.5 }, { n: 12.25 }]],
    ['n\n1.234', { numbers: ['n'], decimal: ',' }, [{ n: 1234 }]],
  ])('reads %j with %j', async (content, options, rows) => {
    expect((await read(content, options)).rows).toEqual(rows);
  });

  test.each([
    ['a,b;c\n1,2;3', 'line 1 could be split at "," or ";"; set delimiter'],
    ['a,b\n"x\r\ny",2\n\n1,2,3', 'line 5 has 3 cells for 2 columns'],
    ['a,b\n1,2\nTotal', 'line 3 has 1 cell for 2 columns'],
    ['a,b\n1,"2\n3,4', 'line 2 opens a quote that is never closed'],
    ['a,a\n1,2', 'line 1 names two columns "a"'],
    ['a\n1.234', 'line 2 has "1.234" under "a", which could be 1.234 or 1234; set decimal'],
    ['b\n1', 'it has no column "a", only b'],
  ])('refuses %j', async (content, message) => {
    await expect(read(content, { numbers: content.includes(',') ? [] : ['a'] })).rejects.toThrow(`a.csv: ${message}`);
  });

  test('warns of a title and of a total', async () => {
    const { output, logs } = await runNode('read-csv', { text: 'Sales\na,b\nTotal,2' });
    expect(output).toEqual({ columns: ['a', 'b'], rows: [{ a: 'Total', b: '2' }], rowCount: 1 });
    expect(logs).toMatchObject([
      { message: 'line 1 was taken for a title, and left out' },
      { message: 'line 3 looks like a total, and was kept as a row' },
    ]);
  });
});

describe('write-csv', () => {
  const written = async (input) =>
    (await runNode('write-csv', { name: 'a.csv', rows: '{{data}}' }, { input })).files[0].text;

  test('has a column for every key', async () => {
    expect(
      await written([
        { a: 2n ** 70n, b: null },
        { c: { d: 1 }, a: false },
      ]),
    ).toBe('a,b,c\r\n1180591620717411303424,,\r\nfalse,,"{""d"":1}"\r\n');
  });

  test('defuses formulas, in the header too, and leaves negative numbers', async () => {
    expect(await written([{ '=A1': '-2+3', b: ' @x', c: 'x;=1', d: -5, e: '-12.50' }])).toBe(
      `'=A1,b,c,d,e\r\n'-2+3,' @x,"x;=1",-5,-12.50\r\n`,
    );
  });

  test('writes what read-csv reads back', async () => {
    const cell = fc.string({ unit: fc.constantFrom(...'ab é😀",;|\t\r\n'), maxLength: 6 });
    const rows = fc.array(
      fc.record({ id: fc.constant('x'), a: cell, ['__proto__']: cell }, { noNullPrototype: true }),
      { minLength: 1 },
    );
    const property = fc.asyncProperty(rows, fc.constantFrom(',', ';', '\t'), async (input, delimiter) => {
      const write = {
        id: 'w',
        type: 'write-csv',
        config: { name: 'a.csv', rows: '{{data}}', delimiter, bom: true, escapeFormulas: false },
      };
      const { output } = await run(workflowOf([write, { id: 'r', type: 'read-csv', config: { file: '{{data}}' } }]), {
        input,
      });
      expect(output.rows.map(Object.entries)).toEqual(input.map(Object.entries));
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });
});
