import { traces } from '@greenroom/contracts';
import type { ServiceDefinition } from '@greenroom/platform';
import { Initial1798700000000 } from './storage/initial.migration.js';
import { traceCollectorConfig } from './trace-collector.config.js';
import { TraceCollectorModule } from './trace-collector.module.js';

export const traceCollector: ServiceDefinition = {
  name: 'trace-collector',
  module: TraceCollectorModule,
  config: traceCollectorConfig,
  storage: { schema: 'traces', migrations: [Initial1798700000000] },
  rpc: traces.TraceServiceService,
};
