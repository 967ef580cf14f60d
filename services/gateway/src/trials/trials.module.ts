import { RunsModule } from '@greenroom/runs';
import { Module } from '@nestjs/common';
import { Launcher } from '../executions/launcher.service.js';
import { TrialsController } from './trials.controller.js';

@Module({ imports: [RunsModule], controllers: [TrialsController], providers: [Launcher] })
export class TrialsModule {}
