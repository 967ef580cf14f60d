import { registry as contract } from '@greenroom/contracts';
import type { ServiceDefinition } from '@greenroom/platform';
import { WorkflowEntity } from './drafts/workflow.entity.js';
import { RegistryModule } from './registry.module.js';
import { Initial1798700000000 } from './storage/initial.migration.js';
import { VersionEntity } from './versions/version.entity.js';

export const registry: ServiceDefinition = {
  name: 'registry',
  module: RegistryModule,
  storage: { schema: 'registry', migrations: [Initial1798700000000], entities: [WorkflowEntity, VersionEntity] },
  rpc: contract.RegistryServiceService,
};
