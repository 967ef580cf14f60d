import { Global, Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { AccessGuard } from './access.guard.js';
import { ApiKeysController } from './api-keys.controller.js';
import { ApiKeys } from './api-keys.service.js';

@Global()
@Module({
  controllers: [ApiKeysController],
  providers: [ApiKeys, { provide: APP_GUARD, useClass: AccessGuard }],
  exports: [ApiKeys],
})
export class AccessModule {}
