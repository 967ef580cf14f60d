import { configFaults, runNode } from '../../test/run.js';
import { wait } from './wait.js';

const now = Date.UTC(2030, 0, 1);
const delayOf = (config) => wait.run({ config: wait.config.parse(config), now }).sleepUntil - now;

test.each([
  [{ seconds: 1.5 }, 1_500],
  [{ until: '2030-01-01T01:00:00' }, 3_600_000],
  [{ until: '2030-01-01T02:00:01+02:00' }, 1_000],
  [{ until: '1970-01-01' }, 0],
])('%j waits %d ms', (config, delay) => {
  expect(delayOf(config)).toBe(delay);
});

test('passes data on', async () => {
  expect((await runNode('wait', { seconds: '{{data}}' }, { input: 86_400 })).output).toBe(86_400);
});

test('refuses a time past the limit', () => {
  expect(() => delayOf({ until: '9999-01-01' })).toThrow('further off than the limit');
});

test.each([
  [{}, 'config must have either seconds or until, and not both'],
  [{ seconds: '{{data}}', until: '{{data}}' }, 'config must have either seconds or until, and not both'],
  [{ seconds: -1 }, 'config.seconds must be at least 0'],
  [{ until: 'tomorrow' }, 'config.until must be a date and time such as 2026-01-31T09:00:00Z'],
])('%j is invalid', (config, fault) => {
  expect(configFaults('wait', config)).toEqual([fault]);
});

test('until may be a template', () => {
  expect(configFaults('wait', { until: '{{data}}' })).toEqual([]);
});
