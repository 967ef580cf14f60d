import { Database } from '@greenroom/platform';
import { LIMITS, theLimit } from '@greenroom/workflow';
import { Injectable } from '@nestjs/common';
import ipaddr from 'ipaddr.js';
import { HttpProblem } from '../http/problem.js';

const WINDOW = '15 minutes';
const LIMIT_OF = { account: 'accountSignIns', address: 'addressSignIns' } as const;

const COUNT = `
  insert into gateway.password_attempts as a (scope, subject, count, resets_at) values ($1, $2, 1, now() + $3::interval)
  on conflict (scope, subject) do update set
    count = case when a.resets_at > now() then a.count + 1 else 1 end,
    resets_at = case when a.resets_at > now() then a.resets_at else excluded.resets_at end
  returning count, ceil(extract(epoch from resets_at - now()))::int as seconds`;

/** Limits wrong passwords, for each account and for each address, across replicas. */
@Injectable()
export class Attempts {
  constructor(private readonly database: Database) {}

  /** An attempt counts before it is checked, so that guesses sent together cannot pass the limit. A right one is forgiven. */
  async limit(email: string, address: string, check: () => Promise<boolean>): Promise<boolean> {
    const network = networkOf(address);
    await this.count('address', network);
    await this.count('account', email);
    if (!(await check())) return false;
    await this.forgive(email);
    await this.database.query(
      `update gateway.password_attempts set count = count - 1 where scope = 'address' and subject = $1 and count > 0`,
      [network],
    );
    return true;
  }

  async forgive(email: string): Promise<void> {
    await this.database.query(`delete from gateway.password_attempts where scope = 'account' and subject = $1`, [
      email,
    ]);
  }

  async sweep(): Promise<void> {
    await this.database.query('delete from gateway.password_attempts where resets_at < now()');
  }

  private async count(scope: keyof typeof LIMIT_OF, subject: string): Promise<void> {
    const [row] = await this.database.query<{ count: number; seconds: number }>(COUNT, [scope, subject, WINDOW]);
    if (!row || row.count <= LIMITS[LIMIT_OF[scope]]) return;
    const detail = `too many wrong passwords for this ${scope}, past ${theLimit(LIMIT_OF[scope])}; try again in ${row.seconds} s`;
    throw new HttpProblem(429, detail, {}, { 'retry-after': String(row.seconds) });
  }
}

/** One IPv6 subscriber has a whole /64. A proxy may have written something that is no address. */
export function networkOf(address: string): string {
  if (!ipaddr.isValid(address)) return 'unknown';
  const parsed = ipaddr.process(address);
  return parsed instanceof ipaddr.IPv6
    ? `${new ipaddr.IPv6([...parsed.parts.slice(0, 4), 0, 0, 0, 0]).toString()}/64`
    : parsed.toString();
}
