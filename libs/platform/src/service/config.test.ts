import { ConfigError, databaseConfig, platformConfig, readConfig } from './config.js';

const schema = platformConfig.extend(databaseConfig.shape);
const valid = { NATS_URL: 'nats://a:4222', DATABASE_URL: 'postgres://db', GREENROOM_SERVICE_TOKEN: 'x'.repeat(16) };

test('numbers are read from text, and an empty variable takes the default', () => {
  const environment = { ...valid, GREENROOM_HTTP_PORT: '0', GREENROOM_DATABASE_POOL_SIZE: '', UNRELATED: 'x' };
  const config = readConfig(schema, environment);
  expect(config).toMatchObject({
    GREENROOM_HTTP_PORT: 0,
    GREENROOM_DATABASE_POOL_SIZE: 8,
    GREENROOM_HOST: '127.0.0.1',
  });
  expect(config).not.toHaveProperty('UNRELATED');
});

test('every missing setting is named at once', () => {
  expect(() => readConfig(schema, {})).toThrow(
    new ConfigError('NATS_URL is required; GREENROOM_SERVICE_TOKEN is required; DATABASE_URL is required'),
  );
});

test.each([
  ['NATS_URL', 'http://user:hunter2@a'],
  ['NATS_URL', 'nats://user:hunter2%@a'],
  ['NATS_URL', 'nats://user:hunter2@a, b:4222'],
  ['DATABASE_URL', 'mysql://user:hunter2@db'],
  ['GREENROOM_SERVICE_TOKEN', 'hunter2'],
  ['GREENROOM_HTTP_PORT', 'hunter2'],
  ['GREENROOM_DATABASE_POOL_SIZE', '1'],
])('a wrong %s (%s) is named, and its value is not', (name, value) => {
  expect(() => readConfig(schema, { ...valid, [name]: value })).toThrow(
    new RegExp(`^${name} must (?!.*hunter2)[^;]+$`),
  );
});
