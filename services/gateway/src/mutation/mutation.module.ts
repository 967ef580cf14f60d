import { RunsModule } from '@greenroom/runs';
import { Module } from '@nestjs/common';
import { TestingModule } from '../testing/testing.module.js';
import { MutationController } from './mutation.controller.js';

@Module({ imports: [RunsModule, TestingModule], controllers: [MutationController] })
export class MutationModule {}
