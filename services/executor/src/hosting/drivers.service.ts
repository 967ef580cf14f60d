import { Runner } from '@greenroom/engine';
import { CONFIG, Log } from '@greenroom/platform';
import { ApprovalLinks } from '@greenroom/runs';
import { ioOptionsOf } from '@greenroom/runs';
import { LIMITS } from '@greenroom/workflow';
import { Inject, Injectable } from '@nestjs/common';
import { DedicatedRun } from '../dedicated/dedicated-run.js';
import { isDedicated } from '../dedicated/isolation.js';
import type { ExecutorConfig } from '../executor.config.js';
import { Workers } from '../workers/workers.service.js';
import type { HeldLease } from './held-lease.js';
import { RunLoader, type LoadedRun } from './run-loader.service.js';

/** What carries a run forward: a runner in this process, or one in a worker. */
export interface Driver extends Pick<Runner, 'deliver' | 'yield' | 'abandon'> {
  run(): Promise<unknown>;
}

@Injectable()
export class Drivers {
  private readonly links: ApprovalLinks;

  constructor(
    private readonly loader: RunLoader,
    private readonly workers: Workers,
    private readonly log: Log,
    @Inject(CONFIG) private readonly config: ExecutorConfig,
  ) {
    this.links = new ApprovalLinks(config);
  }

  /** `onCleared`: the run has shown that it is not what kills executors. */
  async for(lease: HeldLease, onCleared: () => void): Promise<Driver> {
    const { loader, workers, links, log, config } = this;
    const loaded = await loader.load(lease, onCleared);
    if (!isDedicated(loaded.job, config)) return new Runner(loaded.job, loaded.ports, loaded.past);

    onCleared();
    const terms = {
      io: ioOptionsOf(config),
      limits: LIMITS,
      links: { baseUrl: links.baseUrl, key: links.keyFor(loaded.job.id) },
    };
    const reload = async (): Promise<LoadedRun> => {
      await lease.refresh();
      return loader.load(lease, onCleared);
    };
    return new DedicatedRun(loaded, { lease, workers, log, terms, reload });
  }
}
