import { scratchFolder } from '../../test/scratch.js';
import { tryLock } from './folder-lock.js';

test('of several that try at once, never more than one holds the lock, and it is free again afterwards', async () => {
  const folder = scratchFolder();
  for (let round = 0; round < 5; round++) {
    const outcomes = await Promise.all(Array.from({ length: 6 }, () => tryLock(folder)));
    const locks = outcomes.filter((outcome) => 'release' in outcome);
    expect(locks.length).toBeLessThanOrEqual(1);
    await locks[0]?.release();
  }
  const lock = await tryLock(folder);
  expect(await tryLock(folder)).toEqual({ pid: process.pid });
  await lock.release();
});
