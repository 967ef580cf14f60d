import { RunsModule } from '@greenroom/runs';
import { Module } from '@nestjs/common';
import { Allowances } from './allowances.service.js';
import { SessionTraces } from './session-traces.service.js';
import { SessionsController } from './sessions.controller.js';
import { Sockets } from './sockets.service.js';

@Module({
  imports: [RunsModule],
  controllers: [SessionsController],
  providers: [Sockets, Allowances, SessionTraces],
  exports: [SessionTraces],
})
export class SessionsModule {}
