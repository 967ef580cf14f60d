import { Module } from '@nestjs/common';
import { Ingest } from './ingest/ingest.service.js';
import { TracesController } from './reading/traces.controller.js';

@Module({ controllers: [TracesController], providers: [Ingest] })
export class TraceCollectorModule {}
