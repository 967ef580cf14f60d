import { RunsModule } from '@greenroom/runs';
import { Module } from '@nestjs/common';
import { RecordingsController } from './recordings.controller.js';
import { ReplaysController } from './replays.controller.js';

@Module({ imports: [RunsModule], controllers: [RecordingsController, ReplaysController] })
export class RegressionModule {}
