import { once } from 'node:events';
import { chownSync, cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { scratchFolder, stoppedAfterwards } from '../../test/scratch.js';
import { query } from '../testing/clients.js';
import { startPostgres } from './postgres.js';

const folder = scratchFolder();
let postgres;

beforeAll(async () => {
  postgres = await stoppedAfterwards(startPostgres(folder));
  await query(postgres.url, 'CREATE TABLE notes AS SELECT 1 AS one');
});
beforeEach(() => postgres.start());

test.each(['stop', 'kill'])('after %s, it starts again at the same URL with all that was committed', async (end) => {
  const { url } = postgres;
  await query(url, `CREATE TABLE before_${end} AS SELECT 1 AS one`);
  await postgres[end]();
  await expect(query(url, 'SELECT 1')).rejects.toThrow('ECONNREFUSED');

  await postgres.start();
  expect(await query(url, `SELECT * FROM before_${end}`)).toEqual([{ one: 1 }]);
  expect(readFileSync(join(folder, 'server.log'), 'utf8').includes('automatic recovery')).toBe(end === 'kill');
});

test('it says so when its port was taken while it was stopped', async () => {
  await postgres.stop();
  const squatter = createServer().listen(postgres.port, '127.0.0.1');
  await once(squatter, 'listening');

  await expect(postgres.start()).rejects.toThrow(/PostgreSQL did not start[^]*Address already in use/);
  await once(squatter.close(), 'close');
});

test('a copy of its folder opens, beside the original', async () => {
  await postgres.stop();
  const copy = scratchFolder();
  cpSync(folder, copy, { recursive: true });
  await postgres.start();
  cpSync(join(folder, 'server.pid'), join(copy, 'server.pid'));

  const restored = await stoppedAfterwards(startPostgres(copy));
  for (const { url } of [restored, postgres]) expect(await query(url, 'SELECT * FROM notes')).toEqual([{ one: 1 }]);
});

describe('a folder that it cannot open is refused', () => {
  function madeBy(major: string) {
    const old = scratchFolder();
    mkdirSync(join(old, 'data'));
    writeFileSync(join(old, 'data', 'PG_VERSION'), `${major}\n`);
    writeFileSync(join(old, 'password'), 'secret');
    return old;
  }

  test('when another major version made it', async () => {
    const env = { GREENROOM_SERVER_PATH: '', GREENROOM_CACHE_DIR: scratchFolder(), PATH: '/nowhere' };
    await expect(startPostgres(madeBy('99'), { env })).rejects.toThrow(/made by PostgreSQL 99.*Install PostgreSQL 99/);
  });

  (process.getuid() === 0 ? test : test.skip)('when it belongs to another user, even to root', async () => {
    const theirs = madeBy('15');
    chownSync(theirs, 4321, 4321);
    await expect(startPostgres(theirs)).rejects.toThrow('belongs to user 4321');
  });

  test.each(['password', 'data/PG_VERSION'])('when %s is lost', async (file) => {
    const old = madeBy('15');
    writeFileSync(join(old, 'data', 'postgresql.conf'), '');
    rmSync(join(old, file));
    await expect(startPostgres(old)).rejects.toThrow(`cannot be opened without ${join(old, file)}`);
  });
});
