import { compile, type RunRecord } from '@greenroom/engine';
import { catalog, createIo } from '@greenroom/nodes';
import type { TestCase } from '@greenroom/scoring';
import { validate, type Bundle, type Validation } from '@greenroom/workflow';
import type { Attendant, Backend, RunStart, TestWatcher } from './backend.js';
import { runOffline } from './offline-run.js';
import { testOffline } from './offline-test.js';

/** Runs in this process, on the user's own machine, and so may reach any host. */
export class OfflineBackend implements Backend {
  private readonly io = createIo({ allowHosts: 'any' });

  validate(bundle: Bundle): Promise<Validation> {
    return Promise.resolve(validate(bundle, catalog));
  }

  run(bundle: Bundle, start: RunStart, attendant: Attendant): Promise<RunRecord> {
    const program = compile(bundle, catalog);
    return runOffline({ kind: 'development', program, ...start, testInput: true }, this.io, attendant);
  }

  test(bundle: Bundle, cases: readonly TestCase[], watcher: TestWatcher): Promise<void> {
    return testOffline(bundle, cases, this.io, watcher);
  }

  close(): Promise<void> {
    return this.io.close();
  }
}
