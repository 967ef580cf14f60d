import type { Connection, Fault, RunKind } from '@greenroom/engine';
import { Peers } from '@greenroom/platform';
import { decodeAs } from '@greenroom/workflow';
import { Injectable } from '@nestjs/common';

/** Gives connections with their secrets, to the services that dial them. Nothing is cached, so an edit counts at once. */
@Injectable()
export class Connections {
  constructor(private readonly peers: Peers) {}

  /** Each in order, or why a run of that kind cannot have it. */
  async open(names: readonly string[], kind: RunKind): Promise<(Connection | Fault)[]> {
    const { connectionsJson } = await this.peers.registry.openConnections({ names: [...names], kind });
    return connectionsJson.map((text) => decodeAs<Connection | Fault>(text));
  }
}
