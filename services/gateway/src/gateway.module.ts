import { RunsModule } from '@greenroom/runs';
import { Module } from '@nestjs/common';
import { APP_FILTER, APP_GUARD, DiscoveryModule } from '@nestjs/core';
import { AccessGuard } from './access/access.guard.js';
import { ApiKeysController } from './access/api-keys.controller.js';
import { ApiKeys } from './access/api-keys.service.js';
import { ControlController } from './executions/control.controller.js';
import { ExecutionsController } from './executions/executions.controller.js';
import { Launcher } from './executions/launcher.service.js';
import { StartController } from './executions/start.controller.js';
import { TraceController } from './executions/trace.controller.js';
import { ProblemFilter } from './http/problem.js';
import { WebhooksController } from './webhooks/webhooks.controller.js';
import { WorkflowsController } from './workflows/workflows.controller.js';

@Module({
  imports: [DiscoveryModule, RunsModule],
  controllers: [
    WorkflowsController,
    StartController,
    WebhooksController,
    ExecutionsController,
    TraceController,
    ControlController,
    ApiKeysController,
  ],
  providers: [
    ApiKeys,
    Launcher,
    { provide: APP_GUARD, useClass: AccessGuard },
    { provide: APP_FILTER, useClass: ProblemFilter },
  ],
})
export class GatewayModule {}
