import { RunsModule } from '@greenroom/runs';
import { Module } from '@nestjs/common';
import { TestCasesController } from './test-cases.controller.js';
import { TestNodesController } from './test-nodes.controller.js';
import { TestRunsController } from './test-runs.controller.js';
import { TestRuns } from './test-runs.service.js';

@Module({
  imports: [RunsModule],
  controllers: [TestCasesController, TestNodesController, TestRunsController],
  providers: [TestRuns],
  exports: [TestRuns],
})
export class TestingModule {}
