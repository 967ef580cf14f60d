import { readConfig } from '@greenroom/platform';
import { traceCollectorConfig } from '../trace-collector.config.js';
import { destinationOf } from './destination.js';

const destination = (environment) => destinationOf(readConfig(traceCollectorConfig, environment));
const base = { OTEL_EXPORTER_OTLP_ENDPOINT: 'http://127.0.0.1:1/otlp/' };

test.each([{}, { ...base, OTEL_TRACES_EXPORTER: 'none' }, { ...base, OTEL_SDK_DISABLED: 'TRUE' }])(
  'nothing is exported with %j',
  (environment) => expect(destination(environment)).toBeUndefined(),
);

test('the general endpoint gets the path of traces, and the one for traces is taken as it is', () => {
  expect(destination(base)).toEqual({ url: 'http://127.0.0.1:1/otlp/v1/traces', protocol: 'http/protobuf' });
  expect(destination({ ...base, OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: 'http://127.0.0.1:1/t' }).url).toBe(
    'http://127.0.0.1:1/t',
  );
});

test('an endpoint or protocol that cannot work is refused by name', () => {
  expect(() => destination({ OTEL_EXPORTER_OTLP_ENDPOINT: 'localhost:4318' })).toThrow('OTEL_EXPORTER_OTLP_ENDPOINT');
  expect(() => destination({ ...base, OTEL_EXPORTER_OTLP_PROTOCOL: 'grpc' })).toThrow(
    'OTEL_EXPORTER_OTLP_PROTOCOL must be',
  );
});
