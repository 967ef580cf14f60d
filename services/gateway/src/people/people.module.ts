import { RunsModule } from '@greenroom/runs';
import { Module } from '@nestjs/common';
import { WaitsController } from './waits.controller.js';

@Module({ imports: [RunsModule], controllers: [WaitsController] })
export class PeopleModule {}
