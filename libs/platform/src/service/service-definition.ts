import type { Queue } from '@greenroom/contracts';
import type { Type } from '@nestjs/common';
import type { FastifyAdapter, NestFastifyApplication } from '@nestjs/platform-fastify';
import type { z } from 'zod';
import type { Storage } from '../database/database.js';
import type { RpcDefinition } from '../rpc/rpc-client.js';
import type { ServiceName } from './config.js';

export const DEFINITION = Symbol('definition');

/** All that the platform needs to start a service, as its own process or beside the others. */
export interface ServiceDefinition {
  readonly name: ServiceName;
  /** Its providers can inject `CONFIG`, `Log`, `Lifetime`, `Bus`, `Peers`, `Metrics` and, with `storage`, `Database`. */
  readonly module: Type;
  /** Its own settings, by environment variable. `CONFIG` holds them beside the platform's. */
  readonly config?: z.ZodObject;
  readonly storage?: Storage;
  /** The gRPC service that its `RpcController`s implement. */
  readonly rpc?: RpcDefinition;
  /** It is not ready unless these are. */
  readonly needs?: readonly ServiceName[];
  /** It is not ready unless some service reads these. */
  readonly needsReadersOf?: readonly Queue<unknown>[];
  /** For a service that serves more over HTTP than its health. */
  readonly http?: {
    /** Is given what `CONFIG` holds. */
    adapter(config: object): FastifyAdapter;
    prepare(app: NestFastifyApplication): void | Promise<void>;
  };
}
