import { randomBytes, randomUUID } from 'node:crypto';
import { batched, CONFIG, Database, isUuid, Log, Refusal } from '@greenroom/platform';
import { hashOf } from '@greenroom/runs';
import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { IsNull, type Repository } from 'typeorm';
import type { GatewayConfig } from '../gateway.config.js';
import { ApiKeyEntity } from './api-key.entity.js';
import type { Principal, Role } from './principal.js';

const FIRST_KEY_ID = '00000000-0000-4000-8000-000000000001';

@Injectable()
export class ApiKeys implements OnModuleInit {
  private readonly keys: Repository<ApiKeyEntity>;

  // Nothing is cached, so a revoked key stops working at once on every replica.
  private readonly lookUp = batched(async (hashes: string[]) => {
    const rows = await this.database.query<Pick<ApiKeyEntity, 'hash' | 'name' | 'role'>>(
      'select hash, name, role from gateway.api_keys where hash = any($1) and revoked_at is null',
      [[...new Set(hashes)]],
    );
    const principals = new Map(rows.map(({ hash, name, role }) => [hash, { name: `key:${name}`, role }]));
    return hashes.map((hash) => principals.get(hash));
  });

  constructor(
    private readonly database: Database,
    private readonly log: Log,
    @Inject(CONFIG) private readonly config: GatewayConfig,
  ) {
    this.keys = database.orm.getRepository(ApiKeyEntity);
  }

  /** Makes the first key. Changing `GREENROOM_ADMIN_KEY` replaces it, which is also the way back in if it is lost. */
  async onModuleInit(): Promise<void> {
    const given = this.config.GREENROOM_ADMIN_KEY;
    const key = given ?? newKey();
    const written = await this.database.query(
      `insert into gateway.api_keys (id, name, role, hash) values ($1, 'admin', 'admin', $2)
       on conflict (id) do update set hash = excluded.hash, revoked_at = null where $3 and api_keys.hash <> excluded.hash
       returning id`,
      [FIRST_KEY_ID, hashOf(key), given !== undefined],
    );
    if (given === undefined && written.length > 0)
      this.log.warn('made the first API key; it is shown only this once', undefined, { key });
  }

  authenticate(key: string): Promise<Principal | undefined> {
    return this.lookUp(hashOf(key));
  }

  async create(name: string, role: Role): Promise<{ entity: ApiKeyEntity; key: string }> {
    const key = newKey();
    return { entity: await this.keys.save({ id: randomUUID(), name, role, hash: hashOf(key), revokedAt: null }), key };
  }

  list(skip: number, take: number): Promise<[ApiKeyEntity[], number]> {
    return this.keys.findAndCount({
      where: { revokedAt: IsNull() },
      order: { createdAt: 'DESC', id: 'ASC' },
      skip,
      take,
    });
  }

  async revoke(id: string): Promise<void> {
    const revoked =
      isUuid(id) && (await this.keys.update({ id, revokedAt: IsNull() }, { revokedAt: new Date() })).affected;
    if (!revoked) throw new Refusal('not-found', 'there is no API key with that id');
  }
}

function newKey(): string {
  return `gr_${randomBytes(32).toString('base64url')}`;
}
