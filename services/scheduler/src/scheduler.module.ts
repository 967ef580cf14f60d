import { Module } from '@nestjs/common';
import { ExecutionsController } from './executions/executions.controller.js';
import { SubmissionController } from './executions/submission.controller.js';
import { FailuresModule } from './failures/failures.module.js';
import { Clerk } from './history/clerk.service.js';
import { AnswersController } from './inbox/answers.controller.js';
import { ControlController } from './inbox/control.controller.js';
import { JournalController } from './journal/journal.controller.js';
import { LeasesController } from './journal/leases.controller.js';
import { RunMetrics } from './metrics/run-metrics.service.js';
import { Backlog } from './queue/backlog.service.js';
import { Dispatcher } from './queue/dispatcher.service.js';
import { Confirmations } from './recovery/confirmations.service.js';
import { Sweeper } from './recovery/sweeper.service.js';
import { Retention } from './retention/retention.service.js';
import { StateController } from './state/state.controller.js';
import { StatisticsController } from './statistics/statistics.controller.js';
import { TriggersModule } from './triggers/triggers.module.js';
import { ValuesController } from './values/values.controller.js';

@Module({
  imports: [FailuresModule, TriggersModule],
  controllers: [
    SubmissionController,
    ExecutionsController,
    StatisticsController,
    ControlController,
    AnswersController,
    LeasesController,
    JournalController,
    ValuesController,
    StateController,
  ],
  providers: [Backlog, Dispatcher, Sweeper, Confirmations, Clerk, Retention, RunMetrics],
})
export class SchedulerModule {}
