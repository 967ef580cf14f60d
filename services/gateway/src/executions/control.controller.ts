import { scheduler } from '@greenroom/contracts';
import { executionSchema, hasEnded, type Execution, type RunStatus } from '@greenroom/engine';
import { Peers } from '@greenroom/platform';
import { Executions, RunWatcher } from '@greenroom/runs';
import { encode, json } from '@greenroom/workflow';
import { Controller } from '@nestjs/common';
import { z } from 'zod';
import { Checked, route, Route, type Call } from '../http/route.js';

const control = { method: 'POST', access: 'editor', replies: { 200: executionSchema } } as const;
const cancel = route({
  ...control,
  path: '/executions/:id/cancel',
  summary: 'Cancel a run, aborting its calls in flight',
});
const pause = route({
  ...control,
  path: '/executions/:id/pause',
  summary: 'Pause a run once its nodes at work have finished',
});
const resume = route({
  ...control,
  path: '/executions/:id/resume',
  summary: 'Resume a paused or failed run, redoing only what is unfinished',
});
const answer = route({
  ...control,
  path: '/executions/:id/answers',
  summary: 'Answer a node that waits for a person',
  description: 'Refused with 409 if the node is not waiting, and with 422 if the answer does not fit.',
  body: z.strictObject({ nodeId: z.string().describe("A wait's nodeId, or its task"), answer: json }),
});

/** How long a reply waits to show the effect of a request, which is durable and stands either way. */
const SETTLE_MS = 1_000;

@Controller()
export class ControlController {
  constructor(
    private readonly peers: Peers,
    private readonly executions: Executions,
    private readonly watcher: RunWatcher,
  ) {}

  @Route(cancel)
  cancelExecution(@Checked() { params, caller }: Call<typeof cancel>): Promise<Execution> {
    return this.act(params.id, scheduler.Action.ACTION_CANCEL, caller.name, hasEnded);
  }

  @Route(pause)
  pauseExecution(@Checked() { params, caller }: Call<typeof pause>): Promise<Execution> {
    return this.act(
      params.id,
      scheduler.Action.ACTION_PAUSE,
      caller.name,
      (status) => status === 'paused' || hasEnded(status),
    );
  }

  @Route(resume)
  resumeExecution(@Checked() { params, caller }: Call<typeof resume>): Promise<Execution> {
    return this.act(params.id, scheduler.Action.ACTION_RESUME, caller.name, () => true);
  }

  @Route(answer)
  async answerExecution(@Checked() { params, body, caller }: Call<typeof answer>): Promise<Execution> {
    await this.peers.scheduler.answer({
      executionId: params.id,
      nodeId: body.nodeId,
      answerJson: encode(body.answer),
      by: caller.name,
    });
    return this.executions.get(params.id);
  }

  private async act(
    id: string,
    action: scheduler.Action,
    by: string,
    settled: (status: RunStatus) => boolean,
  ): Promise<Execution> {
    await this.peers.scheduler.control({ executionId: id, action, by });
    await this.watcher.watch(id, { until: ({ status }) => settled(status), timeoutMs: SETTLE_MS });
    return this.executions.get(id);
  }
}
