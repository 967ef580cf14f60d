import type { scheduler } from '@greenroom/contracts';
import { emailConfig, feedConfig, scheduleConfig } from '@greenroom/nodes';
import { columnsOf, type Sql } from '@greenroom/platform';
import { decodeAs, encode, own, type Json } from '@greenroom/workflow';
import { v5 as derivedId } from 'uuid';
import type { z } from 'zod';
import type { LeasedTrigger, TimedType } from './trigger-row.js';

interface TriggerNode {
  readonly id: string;
  readonly type: string;
  readonly config?: Json;
}

function watching<Config>(schema: z.ZodType<Config>, ...keys: (keyof Config)[]): (config: unknown) => unknown[] {
  return (config) => keys.map((key) => schema.parse(config)[key]);
}

/** While these stay the same, so does the trigger, with all that it remembers. */
const IDENTITIES: Record<TimedType, (config: unknown) => unknown[]> = {
  schedule: watching(scheduleConfig, 'cron', 'timezone'),
  feed: watching(feedConfig, 'url'),
  email: watching(emailConfig, 'connection', 'mailbox'),
};

/** Makes a workflow's rows match a change. Gives the deployed ones, leased, which also ends any turn in progress. */
export async function syncTriggers(
  sql: Sql,
  { workflowId, revision, changedAt, nodesJson }: scheduler.SyncTriggersRequest,
  leaseMs: number,
): Promise<LeasedTrigger[]> {
  const newer = await sql.query(
    `insert into scheduler.trigger_revisions values ($1, $2) on conflict (workflow_id)
     do update set revision = excluded.revision where trigger_revisions.revision < excluded.revision returning 1`,
    [workflowId, revision],
  );
  if (newer.length === 0) return [];
  if (nodesJson === undefined) return suspend(sql, workflowId);

  const triggers = timedTriggers(workflowId, decodeAs<TriggerNode[]>(nodesJson));
  await sql.query('delete from scheduler.triggers where workflow_id = $1 and id <> all($2::uuid[])', [
    workflowId,
    triggers.map(({ id }) => id),
  ]);
  return sql.query(
    `insert into scheduler.triggers (workflow_id, since, due_at, lease, id, type, node_id, config_json)
     select $1::uuid, $2::timestamptz, now() + $3 * interval '1 ms', gen_random_uuid(), *
     from unnest($4::uuid[], $5::text[], $6::text[], $7::text[])
     on conflict (id) do update
       set node_id = excluded.node_id, config_json = excluded.config_json, due_at = excluded.due_at, lease = excluded.lease
     returning *, now()`,
    [
      workflowId,
      new Date(changedAt),
      leaseMs,
      ...columnsOf(
        triggers,
        ({ id }) => id,
        ({ node }) => node.type,
        ({ node }) => node.id,
        ({ node }) => encode(node.config),
      ),
    ],
  );
}

/** A schedule owes nothing for the time that it was off. A polling trigger carries on where it stopped. */
async function suspend(sql: Sql, workflowId: string): Promise<never[]> {
  await sql.query("delete from scheduler.triggers where workflow_id = $1 and type = 'schedule'", [workflowId]);
  await sql.query('update scheduler.triggers set due_at = null, next_at = null, lease = null where workflow_id = $1', [
    workflowId,
  ]);
  return [];
}

function timedTriggers(workflowId: string, nodes: readonly TriggerNode[]): { id: string; node: TriggerNode }[] {
  const twins = new Map<string, number>();
  return nodes.flatMap((node) => {
    const watched = own(IDENTITIES, node.type)?.(node.config);
    if (!watched) return [];
    const identity = encode([node.type, watched]);
    const count = (twins.get(identity) ?? 0) + 1;
    twins.set(identity, count);
    return [{ id: derivedId(`${identity} ${count}`, workflowId), node }];
  });
}
