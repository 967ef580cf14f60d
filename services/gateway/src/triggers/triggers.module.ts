import { RunsModule } from '@greenroom/runs';
import { Module } from '@nestjs/common';
import { FormsController } from './forms.controller.js';
import { TriggersController } from './triggers.controller.js';

@Module({ imports: [RunsModule], controllers: [TriggersController, FormsController] })
export class TriggersModule {}
