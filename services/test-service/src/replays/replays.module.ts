import { RunsModule } from '@greenroom/runs';
import { Module } from '@nestjs/common';
import { Replayer } from './replayer.service.js';
import { ReplaysController } from './replays.controller.js';

@Module({ imports: [RunsModule], controllers: [ReplaysController], providers: [Replayer] })
export class ReplaysModule {}
