import { Module } from '@nestjs/common';
import { DraftsController } from './drafts/drafts.controller.js';
import { VersionsController } from './versions/versions.controller.js';

@Module({ controllers: [DraftsController, VersionsController] })
export class RegistryModule {}
