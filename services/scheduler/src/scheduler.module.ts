import { Module } from '@nestjs/common';
import { ExecutionsController } from './executions/executions.controller.js';
import { SubmissionController } from './executions/submission.controller.js';
import { FailuresModule } from './failures/failures.module.js';
import { AnswersController } from './inbox/answers.controller.js';
import { ControlController } from './inbox/control.controller.js';
import { JournalController } from './journal/journal.controller.js';
import { LeasesController } from './journal/leases.controller.js';
import { Dispatcher } from './queue/dispatcher.service.js';
import { Confirmations } from './recovery/confirmations.service.js';
import { Sweeper } from './recovery/sweeper.service.js';
import { TriggersModule } from './triggers/triggers.module.js';
import { ValuesController } from './values/values.controller.js';

@Module({
  imports: [FailuresModule, TriggersModule],
  controllers: [
    SubmissionController,
    ExecutionsController,
    ControlController,
    AnswersController,
    LeasesController,
    JournalController,
    ValuesController,
  ],
  providers: [Dispatcher, Sweeper, Confirmations],
})
export class SchedulerModule {}
