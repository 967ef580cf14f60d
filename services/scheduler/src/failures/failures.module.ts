import { RunsModule } from '@greenroom/runs';
import { Module } from '@nestjs/common';
import { FailureHandlers } from './failure-handlers.service.js';

@Module({ imports: [RunsModule], providers: [FailureHandlers] })
export class FailuresModule {}
