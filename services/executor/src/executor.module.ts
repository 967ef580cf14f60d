import { RunsModule } from '@greenroom/runs';
import { Module } from '@nestjs/common';
import { Host } from './hosting/host.service.js';
import { RunLoader } from './hosting/run-loader.service.js';
import { SchedulerLink } from './hosting/scheduler-link.service.js';
import { TracePublisher } from './tracing/trace-publisher.service.js';

@Module({ imports: [RunsModule], providers: [Host, RunLoader, SchedulerLink, TracePublisher] })
export class ExecutorModule {}
