import { OPERATIONAL_ROUTE } from '@greenroom/platform';
import { Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { HttpProblem } from '../http/problem.js';
import { callers, specOf } from '../http/route.js';
import { ApiKeys } from './api-keys.service.js';
import { hasRole, type Principal, type Role } from './principal.js';

/** Holds every route to its declared role. A handler that declares none is refused. */
@Injectable()
export class AccessGuard implements CanActivate {
  constructor(private readonly keys: ApiKeys) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const access = specOf(context.getHandler())?.access;
    if (!access) return Reflect.hasMetadata(OPERATIONAL_ROUTE, context.getClass());
    if (access === 'public') return true;

    const request = context.switchToHttp().getRequest<FastifyRequest>();
    const key = bearerToken(request);
    if (key === undefined) throw new HttpProblem(401, 'send an API key as "Authorization: Bearer KEY"');
    const caller = await this.keys.authenticate(key);
    if (!caller) throw new HttpProblem(401, 'the API key is unknown or revoked');
    requireRole(caller, access, 'this');
    callers.set(request, caller);
    return true;
  }
}

export function bearerToken({ headers }: FastifyRequest): string | undefined {
  return /^Bearer +(\S.*)$/i.exec(headers.authorization ?? '')?.[1];
}

export function requireRole(caller: Principal, least: Role, what: string): void {
  if (!hasRole(caller, least))
    throw new HttpProblem(403, `${what} needs the role ${least}, and you have ${caller.role}`);
}
