import { CONFIG } from '@greenroom/platform';
import { Inject, Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { GatewayConfig } from '../gateway.config.js';
import { rawBody } from './body.js';
import { HttpProblem } from './problem.js';
import { specOf } from './route.js';

const BYTES_A_PLACE = 256 * 1024;
/** Deflate's greatest ratio. */
const INFLATION = 1_032;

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
    const workflowId = (parameter && (reply.request.params as Record<string, string>)[parameter]) ?? '';
    const limit = this.config.GREENROOM_MAX_OPEN_REQUESTS;
    if ((this.counts.get(workflowId) ?? 0) >= limit) {
      throw new HttpProblem(
        429,
        `the workflow's unanswered requests fill the limit of ${limit} (GREENROOM_MAX_OPEN_REQUESTS)`,
      );
    }
    const places = placesFor(reply.request);
    this.add(workflowId, places);
    reply.raw.once('close', () => this.add(workflowId, -places));
    return true;
  }

  private add(workflowId: string, change: number): void {
    const count = (this.counts.get(workflowId) ?? 0) + change;
    if (count === 0) this.counts.delete(workflowId);
    else this.counts.set(workflowId, count);
  }
}

/** A large body takes several. A compressed one is taken for as large as it could be. */
function placesFor(request: FastifyRequest): number {
  const { length } = rawBody(request);
  const encoding = request.headers['content-encoding']?.toLowerCase() ?? 'identity';
  const most = encoding === 'identity' ? length : encoding === 'br' ? Infinity : length * INFLATION;
  return 1 + Math.floor(Math.min(most, request.routeOptions.bodyLimit) / BYTES_A_PLACE);
}
