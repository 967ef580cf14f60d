import { CONFIG } from '@greenroom/platform';
import { Inject, Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { GatewayConfig } from '../gateway.config.js';
import { HttpProblem } from './problem.js';
import { specOf } from './route.js';

/**
 * Bounds the unanswered requests for runs of each workflow. A queued run costs only a row, but a caller that waits for it
 * costs memory here. One workflow's callers never keep out another's.
 */
@Injectable()
export class OpenRequestsGuard implements CanActivate {
  private readonly counts = new Map<string, number>();

  constructor(@Inject(CONFIG) private readonly config: GatewayConfig) {}

  /** Runs once the body has come, so slow senders cannot take all the places. */
  canActivate(context: ExecutionContext): true {
    const parameter = specOf(context.getHandler())?.startsRunOf;
    const reply = context.switchToHttp().getResponse<FastifyReply>();
    if (parameter === undefined || reply.raw.destroyed) return true;
    const workflowId = (reply.request.params as Record<string, string>)[parameter] ?? '';
    const limit = this.config.GREENROOM_MAX_OPEN_REQUESTS;
    if ((this.counts.get(workflowId) ?? 0) >= limit) {
      throw new HttpProblem(
        429,
        `the limit of ${limit} requests for this workflow are still unanswered (GREENROOM_MAX_OPEN_REQUESTS)`,
      );
    }
    this.add(workflowId, 1);
    reply.raw.once('close', () => this.add(workflowId, -1));
    return true;
  }

  private add(workflowId: string, change: number): void {
    const count = (this.counts.get(workflowId) ?? 0) + change;
    if (count === 0) this.counts.delete(workflowId);
    else this.counts.set(workflowId, count);
  }
}
