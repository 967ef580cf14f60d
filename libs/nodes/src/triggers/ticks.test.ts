import fc from 'fast-check';
import { lastTick, nextTick } from './ticks.js';

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];

/** Instants at which clocks changed: by an hour, half an hour and two hours; at, from and up to midnight. */
const CHANGES = [
  ['Europe/Berlin', '2026-03-29T01:00Z', '2026-10-25T01:00Z'],
  ['America/New_York', '2026-03-08T07:00Z', '2026-11-01T06:00Z'],
  ['Australia/Lord_Howe', '2025-04-05T15:00Z', '2025-10-04T15:30Z'],
  ['America/Havana', '2025-03-09T05:00Z', '2025-11-02T05:00Z'],
  ['America/Santiago', '2024-04-07T03:00Z', '2024-09-08T04:00Z'],
  ['America/Nuuk', '2024-03-31T01:00Z', '2024-10-27T01:00Z'],
  ['Pacific/Chatham', '2025-04-05T14:00Z', '2025-09-27T14:00Z'],
  ['Antarctica/Troll', '2025-03-30T01:00Z', '2025-10-26T01:00Z'],
].flatMap(([zone, ...instants]) => instants.map((instant) => [zone, instant]));

function ticks(cron, timezone, from, to) {
  const found = [];
  for (let at = from; (at = nextTick({ cron, timezone }, at)) <= to;) found.push(at);
  return found;
}

describe.each(CHANGES)('in %s around %s', (timezone, text) => {
  const change = Date.parse(text);
  const format = new Intl.DateTimeFormat('sv', { timeZone: timezone, dateStyle: 'short', timeStyle: 'short' });
  const wallOf = (instant) => Date.parse(`${format.format(instant).replace(' ', 'T')}Z`);
  const [from, to] = [change - 2 * DAY, change + 2 * DAY];
  /** What a clock on the wall shows, every five minutes. */
  const clock = Array.from({ length: (to - from) / (5 * MINUTE) }, (_, n) => from + (n + 1) * 5 * MINUTE).map(
    (instant) => ({ instant, wall: wallOf(instant) }),
  );
  const nearChange = fc.integer({ min: -30, max: 30 }).map((n) => new Date(wallOf(change) + n * 5 * MINUTE));

  test('the clocks do change', () => {
    expect(wallOf(change) - wallOf(change - MINUTE)).not.toBe(MINUTE);
  });

  test('a job at set times runs once for each, when the clock first reaches or passes it', () => {
    const property = fc.property(nearChange, fc.boolean(), (time, twice) => {
      const hours = twice ? [time.getUTCHours(), (time.getUTCHours() + 12) % 24] : [time.getUTCHours()];
      const step = DAY / hours.length;
      const walls = Array.from({ length: 21 }, (_, n) => time.getTime() + (n - 10) * step);
      const expected = walls
        .filter((wall) => wall > wallOf(from) && wall <= wallOf(to))
        .map((wall) => clock.find((shown) => shown.wall >= wall).instant);
      expect(ticks(`${time.getUTCMinutes()} ${hours.join()} * * *`, timezone, from, to)).toEqual(expected);
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
  });

  test('a per-minute job has no gap', () => {
    const start = change - 3 * HOUR;
    const minutes = Array.from({ length: 360 }, (_, n) => start + (n + 1) * MINUTE);
    expect(ticks('* * * * *', timezone, start, change + 3 * HOUR)).toEqual(minutes);
  });

  test('an hourly job, and one that repeats within an hour, run whenever the clock shows a match', () => {
    const hour = new Date(wallOf(change - MINUTE)).getUTCHours();
    const shown = (holds) => clock.filter(({ wall }) => holds(new Date(wall))).map(({ instant }) => instant);
    expect(ticks('45 * * * *', timezone, from, to)).toEqual(shown((wall) => wall.getUTCMinutes() === 45));
    expect(ticks(`*/5 ${hour} * * *`, timezone, from, to)).toEqual(shown((wall) => wall.getUTCHours() === hour));
  });

  test('the ticks are the same from whichever instant they are asked for', () => {
    const offset = fc.integer({ min: -3 * HOUR, max: 3 * HOUR });
    const property = fc.property(nearChange, fc.boolean(), offset, (time, hourly, ms) => {
      const timetable = { cron: `${time.getUTCMinutes()} ${hourly ? '*' : time.getUTCHours()} * * *`, timezone };
      const all = ticks(timetable.cron, timezone, change - 30 * HOUR, change + 30 * HOUR);
      expect(nextTick(timetable, change + ms)).toBe(all.find((tick) => tick > change + ms));
      expect(lastTick(timetable, from, change + ms)).toBe(all.findLast((tick) => tick <= change + ms));
    });
    fc.assert(property, { seed: 1, numRuns: 8 });
  });
});

test.each([
  ['30 2 * * *', 'Europe/Berlin', '2026-03-28T12:00Z', '2026-03-29T01:00Z'],
  ['30 2 * * *', 'Europe/Berlin', '2026-10-25T00:30Z', '2026-10-26T01:30Z'],
  ['30 23 * * *', 'America/Nuuk', '2024-03-30T12:00Z', '2024-03-31T01:00Z'],
  ['*/10 * * * * *', 'UTC', '2026-01-01T00:00:09.999Z', '2026-01-01T00:00:10Z'],
  ['* * 29 2 *', 'Europe/Berlin', '2025-07-01T00:00Z', '2028-02-28T23:00Z'],
  ['@daily', 'Asia/Kathmandu', '2026-01-01T00:00Z', '2026-01-01T18:15Z'],
])('the tick of %s in %s after %s is at %s', (cron, timezone, after, expected) => {
  expect(new Date(nextTick({ cron, timezone }, Date.parse(after)))).toEqual(new Date(expected));
});
