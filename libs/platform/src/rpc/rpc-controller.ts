import { timingSafeEqual } from 'node:crypto';
import { status, type Metadata } from '@grpc/grpc-js';
import { Catch, Controller, type CanActivate, type ExecutionContext, type RpcExceptionFilter } from '@nestjs/common';
import { GrpcMethod, RpcException } from '@nestjs/microservices';
import { throwError, type Observable } from 'rxjs';
import { isOutage } from '../database/outage.js';
import type { Log } from '../service/log.js';
import { Refusal, REFUSALS } from './refusal.js';
import { TOKEN_KEY, type RpcDefinition } from './rpc-client.js';

/** Serves each method of the class that has the name of one of the service's. A service may have several controllers. */
export function RpcController(definition: RpcDefinition): ClassDecorator {
  return (target) => {
    const prototype = target.prototype as object;
    for (const [name, { path }] of Object.entries(definition)) {
      const descriptor = Object.getOwnPropertyDescriptor(prototype, name);
      if (descriptor) GrpcMethod(path.split('/')[1] ?? '', name)(prototype, name, descriptor);
    }
    Controller()(target);
  };
}

export class ServiceTokenGuard implements CanActivate {
  private readonly expected: Buffer;

  constructor(token: string) {
    this.expected = Buffer.from(token);
  }

  canActivate(context: ExecutionContext): boolean {
    const given = Buffer.from(String(context.switchToRpc().getContext<Metadata>().get(TOKEN_KEY)[0] ?? ''));
    if (given.length === this.expected.length && timingSafeEqual(given, this.expected)) return true;
    throw new RpcException({ code: status.UNAUTHENTICATED, details: 'GREENROOM_SERVICE_TOKEN does not match' });
  }
}

// A status travels in a header.
const MAX_DETAILS_LENGTH = 2_000;

@Catch()
export class RpcErrorFilter implements RpcExceptionFilter {
  constructor(private readonly log: Log) {}

  catch(error: unknown): Observable<never> {
    return throwError(() => this.statusOf(error));
  }

  private statusOf(error: unknown): unknown {
    if (error instanceof RpcException) return error.getError();
    if (error instanceof Refusal)
      return { code: REFUSALS[error.reason].grpc, details: error.message.slice(0, MAX_DETAILS_LENGTH) };
    if (isOutage(error)) return { code: status.UNAVAILABLE, details: 'the database is unavailable' };
    this.log.error('a call failed', error);
    return { code: status.UNKNOWN, details: 'see its log' };
  }
}
