import type { scheduler } from '@greenroom/contracts';
import { NodeError, type StateChange, type StoreAddress } from '@greenroom/engine';
import { Peers } from '@greenroom/platform';
import { decode, decodeAs, encode, LIMITS, objectOf, theLimit, type Json, type JsonObject } from '@greenroom/workflow';
import { Injectable } from '@nestjs/common';
import { hashOf } from './values/chunks.js';

/** Production and development runs of a workflow share no state. */
export interface StateOwner {
  readonly workflowId: string;
  readonly kind: string;
}

/** Reads and clears what nodes keep between runs. A run's writes go with its commits. */
@Injectable()
export class NodeStates {
  constructor(private readonly peers: Peers) {}

  async read(owner: StateOwner, address: StoreAddress, key?: string): Promise<JsonObject> {
    const request = { storeHash: storeHashOf(owner, address), keyJson: key === undefined ? key : encode(key) };
    const entries: [string, Json][] = [];
    let size = 0;
    for (let from: string | undefined = ''; from !== undefined;) {
      const page: scheduler.ReadStateResponse = await this.peers.scheduler.readState({ ...request, from });
      for (const { keyJson, valueJson } of page.values) {
        entries.push([decodeAs<string>(keyJson), decode(valueJson)]);
        size += valueJson.length;
      }
      if (size > LIMITS.valueBytes) {
        throw new NodeError(`${address.store} holds more than ${theLimit('valueBytes')} on what is read at once`, {
          permanent: true,
        });
      }
      from = page.next;
    }
    return objectOf(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
  }

  async clear(owner: StateOwner, address: StoreAddress): Promise<void> {
    await this.peers.scheduler.clearState({ storeHash: storeHashOf(owner, address) });
  }

  /** Takes back what these turns wrote to the session's stores; with none, what any turn did. */
  async rewind(sessionId: string, executionIds: readonly string[] = []): Promise<void> {
    await this.peers.scheduler.rewindState({ sessionId, executionIds: [...executionIds] });
  }
}

/** `turnOf` is the session that the run is a turn of. */
export function stateWritesOf(owner: StateOwner, change: StateChange, turnOf?: string): scheduler.StateWrite[] {
  const place = { storeHash: storeHashOf(owner, change), sessionId: change.session === turnOf ? turnOf : undefined };
  return [
    ...Object.entries(change.wrote).map(([key, value]) => ({
      ...place,
      keyJson: encode(key),
      valueJson: encode(value),
    })),
    ...change.deleted.map((key) => ({ ...place, keyJson: encode(key) })),
  ];
}

function storeHashOf({ workflowId, kind }: StateOwner, { store, session }: StoreAddress): string {
  return hashOf(encode([workflowId.toLowerCase(), kind, store, session ?? null]));
}
