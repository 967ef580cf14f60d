import { RunsModule } from '@greenroom/runs';
import { Module } from '@nestjs/common';
import { ApprovalLinksController } from './approval-links.controller.js';
import { WaitsController } from './waits.controller.js';

@Module({ imports: [RunsModule], controllers: [WaitsController, ApprovalLinksController] })
export class PeopleModule {}
