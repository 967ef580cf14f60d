import { Module } from '@nestjs/common';
import { Connections } from './connections.js';
import { Executions } from './executions.js';
import { Files } from './files.js';
import { PastRuns } from './past-runs.js';
import { Programs } from './programs.js';
import { RunStarter } from './run-starter.js';
import { RunWatcher } from './run-watcher.js';
import { Traces } from './traces.js';
import { Trials } from './trials.js';
import { Workflows } from './workflows.js';

const providers = [
  Programs,
  Workflows,
  RunStarter,
  RunWatcher,
  Executions,
  Traces,
  PastRuns,
  Trials,
  Files,
  Connections,
];

@Module({ providers, exports: providers })
export class RunsModule {}
