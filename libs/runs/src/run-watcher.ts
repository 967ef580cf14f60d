import { randomUUID } from 'node:crypto';
import { runNotices, type bus } from '@greenroom/contracts';
import type { Reply, RunStatus } from '@greenroom/engine';
import { batched, Bell, Bus, isUnavailable, Peers, Refusal } from '@greenroom/platform';
import { Injectable } from '@nestjs/common';
import { RunStarter, type RunRequest } from './run-starter.js';
import { Unpacker } from './values/unpacker.js';

/** What is committed about a run. */
export interface RunStanding {
  readonly id: string;
  readonly status: RunStatus;
  /** It holds no worker until a timer, an answer or an operator wakes it. */
  readonly parked: boolean;
  readonly reply?: Reply;
}

export interface Patience {
  until(standing: RunStanding): boolean;
  readonly timeoutMs?: number;
  readonly signal?: AbortSignal;
}

/** Notices can be lost, so the scheduler is also asked this often. */
const POLL_MS = 1_000;

/** Waits for runs. Each method gives the standing that it waited for, or the last one known when patience ran out. */
@Injectable()
export class RunWatcher {
  private readonly lookUp = batched(async (ids: string[]) => {
    const { standings } = await this.peers.scheduler.getStandings({ ids });
    const found = new Map(standings.map((standing) => [standing.id, standing]));
    return ids.map((id) => found.get(id));
  });

  constructor(
    private readonly peers: Peers,
    private readonly bus: Bus,
    private readonly starter: RunStarter,
  ) {}

  /** Listens before it starts the run, so a quick run is never asked about. */
  startAndWatch(request: RunRequest, patience: Patience): Promise<RunStanding> {
    const { id = randomUUID() } = request;
    return this.follow(id, patience, () => this.starter.start({ ...request, id }));
  }

  watch(id: string, patience: Patience): Promise<RunStanding> {
    return this.follow(id, patience);
  }

  /** `start` is called once the run is listened to, and gives its id. */
  async follow(id: string, patience: Patience, start?: () => Promise<string>): Promise<RunStanding> {
    const { timeoutMs = Infinity, signal } = patience;
    const bell = new Bell();
    let notice: bus.RunNotice = start ? { status: 'pending', parked: false } : await this.ask(id);
    const stopListening = this.bus.listen(runNotices(id), (next) => {
      notice = { ...next, replyPacked: next.replyPacked ?? notice.replyPacked };
      bell.ring();
    });

    try {
      const startedAs = (await start?.()) ?? id;
      if (startedAs !== id) return await this.follow(startedAs, patience);
      const deadline = performance.now() + timeoutMs;
      // What happened between the first look and the start of listening was not announced to us.
      for (let pollMs = start ? POLL_MS : 50; ; pollMs = POLL_MS) {
        const standing = await this.standingOf(id, notice);
        const left = deadline - performance.now();
        if (patience.until(standing) || left <= 0 || signal?.aborted) return standing;
        if (await bell.wait(Math.min(pollMs, left), signal)) continue;
        const before = notice;
        const asked = await this.ask(id).catch((error: unknown) => {
          if (isUnavailable(error)) return before;
          throw error;
        });
        if (notice === before) notice = asked;
      }
    } finally {
      stopListening();
    }
  }

  private async ask(id: string): Promise<bus.RunNotice> {
    const standing = await this.lookUp(id);
    if (!standing) throw new Refusal('not-found', 'there is no execution with that id');
    return standing;
  }

  private async standingOf(id: string, { status, parked, replyPacked }: bus.RunNotice): Promise<RunStanding> {
    const reply =
      replyPacked === undefined ? undefined : await new Unpacker(this.peers.scheduler, id).unpack<Reply>(replyPacked);
    return { id, status: status as RunStatus, parked, reply };
  }
}
