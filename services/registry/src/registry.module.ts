import { Module } from '@nestjs/common';
import { ConnectionUseController } from './connections/connection-use.controller.js';
import { ConnectionsController } from './connections/connections.controller.js';
import { Vault } from './connections/vault.service.js';
import { DraftsController } from './drafts/drafts.controller.js';
import { VersionsController } from './versions/versions.controller.js';

@Module({
  controllers: [DraftsController, VersionsController, ConnectionsController, ConnectionUseController],
  providers: [Vault],
})
export class RegistryModule {}
