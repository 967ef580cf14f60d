import { randomUUID } from 'node:crypto';
import { CONFIG, Database, Lifetime, Refusal } from '@greenroom/platform';
import { hashOf } from '@greenroom/runs';
import { Inject, Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { LessThan, Not } from 'typeorm';
import type { GatewayConfig } from '../gateway.config.js';
import { HttpProblem } from '../http/problem.js';
import { Attempts } from './attempts.service.js';
import { CredentialEntity } from './credential.entity.js';
import { Credentials, newToken, revoke } from './credentials.service.js';
import { hashPassword, matchesPassword } from './password.js';
import type { Caller } from './principal.js';
import { UserEntity } from './user.entity.js';

const HOUR_MS = 3_600_000;

/** What people do with their own password: start a session, end it, and choose another password. */
@Injectable()
export class SignIn implements OnApplicationBootstrap {
  constructor(
    private readonly credentials: Credentials,
    private readonly attempts: Attempts,
    private readonly database: Database,
    private readonly lifetime: Lifetime,
    @Inject(CONFIG) private readonly config: GatewayConfig,
  ) {}

  onApplicationBootstrap(): void {
    this.lifetime.every('sweeping sessions and attempts', HOUR_MS, async () => {
      await this.database.orm.manager.delete(CredentialEntity, { kind: 'session', expiresAt: LessThan(new Date()) });
      await this.attempts.sweep();
    });
  }

  async start(
    email: string,
    password: string,
    address: string,
  ): Promise<{ token: string; expiresAt: Date; user: UserEntity }> {
    const wrong = new HttpProblem(401, 'the email or the password is wrong');
    const user = await this.verify(email, password, address);
    if (!user) throw wrong;

    const token = newToken('session');
    const expiresAt = new Date(Date.now() + this.config.GREENROOM_SIGN_IN_HOURS * HOUR_MS);
    await this.credentials.change(async (manager) => {
      if (!(await manager.existsBy(UserEntity, unchanged(user)))) throw wrong;
      // A session caps nothing: it has whatever role its user has at the time.
      const session = { kind: 'session', name: 'session', role: 'admin', userId: user.id, expiresAt } as const;
      await manager.insert(CredentialEntity, { ...session, id: randomUUID(), hash: hashOf(token) });
    });
    return { token, expiresAt, user };
  }

  async end({ credential: { id, kind } }: Caller): Promise<void> {
    if (kind !== 'session') throw new Refusal('conflict', 'an API key is not signed in; revoke it instead');
    await revoke(this.database.orm.manager, { id });
  }

  /** Ends the user's other sessions. */
  async changePassword(caller: Caller, current: string, next: string, address: string): Promise<void> {
    if (caller.email === undefined) throw new Refusal('conflict', 'a system key has no password');
    const wrong = new Refusal('forbidden', 'the current password is wrong');
    const user = await this.verify(caller.email, current, address);
    if (!user) throw wrong;

    const passwordHash = await hashPassword(next);
    await this.credentials.change(async (manager) => {
      if (!(await manager.update(UserEntity, unchanged(user), { passwordHash })).affected) throw wrong;
      await revoke(manager, { userId: user.id, kind: 'session', id: Not(caller.credential.id) });
    });
  }

  /** An unknown or disabled user costs the same work as a wrong password, and counts the same. */
  private async verify(email: string, password: string, address: string): Promise<UserEntity | null> {
    const user = await this.database.orm.manager.findOneBy(UserEntity, { email, disabled: false });
    const matches = await this.attempts.limit(email, address, () => matchesPassword(password, user?.passwordHash));
    return matches ? user : null;
  }
}

/** Checking a password is slow, and an admin may have reset it or disabled the user meanwhile. */
function unchanged({ id, passwordHash }: UserEntity): Pick<UserEntity, 'id' | 'passwordHash' | 'disabled'> {
  return { id, passwordHash, disabled: false };
}
