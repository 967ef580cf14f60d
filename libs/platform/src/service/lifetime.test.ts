import { eventually } from '@greenroom/local-servers/testing';
import { gate, KeptLog } from '../../test/probes.js';
import { Lifetime } from './lifetime.js';

test('a repeated job outlives its failures, and runs again at once while it has more to do', async () => {
  const log = new KeptLog();
  const lifetime = new Lifetime(log);
  const counts = { throwing: 0, busy: 0 };
  lifetime.every('throwing', 1, () => {
    throw new Error(`failure ${++counts.throwing}`);
  });
  lifetime.every('busy', 60_000, async () => ++counts.busy < 3);
  await eventually(() => counts.throwing > 1);
  await lifetime.end();
  expect([counts.busy, log.lines[1]]).toEqual([3, 'throwing failed: failure 2']);
});

test('the end waits for tracked work, and for work that it starts', async () => {
  const lifetime = new Lifetime(new KeptLog());
  const [first, events] = [gate(), []];
  const second = () => new Promise(setImmediate).then(() => events.push('second'));
  lifetime.track(
    'first',
    first.opened.then(() => lifetime.track('second', second())),
  );
  const ended = lifetime.end().then(() => events.push('ended'));
  first.open();
  await ended;
  expect(events).toEqual(['second', 'ended']);
});
