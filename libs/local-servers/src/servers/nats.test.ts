import { scratchFolder, stoppedAfterwards } from '../../test/scratch.js';
import { withNats } from '../testing/clients.js';
import { startNats } from './nats.js';

const messageCounts = (url) =>
  withNats(url, async (nats) => {
    const streams = await (await nats.jetstreamManager()).streams.list().next();
    return streams.map((stream) => stream.state.messages);
  });

test('streams outlive a restart at the same URL, until the store is wiped', async () => {
  const server = await stoppedAfterwards(startNats(scratchFolder()));
  const { url } = server;
  await withNats(url, async (nats) => {
    await (await nats.jetstreamManager()).streams.add({ name: 'WORK', subjects: ['work'] });
    await nats.jetstream().publish('work');
  });

  await server.stop();
  await server.start();
  expect(await messageCounts(url)).toEqual([1]);

  await expect(server.wipe()).rejects.toThrow('Stop or kill NATS');
  await server.kill();
  await server.wipe();
  await server.start();
  expect(await messageCounts(url)).toEqual([]);
});

test('starts and stops that overlap take effect in order', async () => {
  const server = await stoppedAfterwards(startNats(scratchFolder()));
  await Promise.all([server.stop(), server.start(), server.start(), server.kill(), server.stop(), server.start()]);
  expect(await messageCounts(server.url)).toEqual([]);
});
