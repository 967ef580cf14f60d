import { query, withNats } from './clients.js';
import { freshEnvironment } from './fresh-environment.js';

const streamNames = (url) => withNats(url, async (nats) => (await nats.jetstreamManager()).streams.names().next());

const addStream = ({ NATS_URL, GREENROOM_BUS_PREFIX: prefix }) =>
  withNats(NATS_URL, async (nats) =>
    (await nats.jetstreamManager()).streams.add({ name: `${prefix}_WORK`, subjects: [`${prefix}.work`] }),
  );

test('environments share nothing, and disposing of one leaves the other whole', async () => {
  const [mine, theirs] = await Promise.all([freshEnvironment(), freshEnvironment()]);
  for (const environment of [mine, theirs]) {
    await query(environment.DATABASE_URL, 'CREATE TABLE notes (text text)');
    await addStream(environment);
  }

  await mine.dispose();

  await expect(query(mine.DATABASE_URL, 'SELECT 1')).rejects.toThrow('does not exist');
  expect(await query(theirs.DATABASE_URL, 'SELECT * FROM notes')).toEqual([]);
  const names = await streamNames(theirs.NATS_URL);
  expect(names).toContain(`${theirs.GREENROOM_BUS_PREFIX}_WORK`);
  expect(names).not.toContain(`${mine.GREENROOM_BUS_PREFIX}_WORK`);
  await theirs.dispose();
});

test('an environment spreads into variables alone, with a prefix of letters and digits', async () => {
  const environment = await freshEnvironment();
  await environment.dispose();

  expect({ ...environment }).toEqual({
    DATABASE_URL: expect.stringMatching(/\/greenroom_test_\w+/),
    NATS_URL: expect.any(String),
    GREENROOM_BUS_PREFIX: expect.stringMatching(/^[a-z0-9]+$/),
  });
});

test('tests never see the configured servers, which a service they start would otherwise inherit', () => {
  expect([process.env.DATABASE_URL, process.env.NATS_URL]).toEqual([undefined, undefined]);
});
