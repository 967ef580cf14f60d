import { health, registry, scheduler, sessions, tests, traces } from '@greenroom/contracts';
import { Inject, Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { CONFIG, type PlatformConfig, type ServiceName } from '../service/config.js';
import { connectRpc, type Rpc, type RpcDefinition } from './rpc-client.js';

/** Clients of the other services. Each connects on its first call. */
@Injectable()
export class Peers implements OnApplicationShutdown {
  readonly registry: Rpc<registry.RegistryServiceService>;
  readonly scheduler: Rpc<scheduler.SchedulerServiceService>;
  readonly traces: Rpc<traces.TraceServiceService>;
  readonly tests: Rpc<tests.TestServiceService>;
  readonly sessions: Rpc<sessions.SessionServiceService>;
  private readonly connections = new Map<
    ServiceName,
    { client: Rpc<health.HealthServiceService>; close: () => void }
  >();

  constructor(@Inject(CONFIG) private readonly config: PlatformConfig) {
    this.registry = this.connect(registry.RegistryServiceService, 'registry', config.GREENROOM_REGISTRY_ADDRESS);
    this.scheduler = this.connect(scheduler.SchedulerServiceService, 'scheduler', config.GREENROOM_SCHEDULER_ADDRESS);
    this.traces = this.connect(traces.TraceServiceService, 'trace-collector', config.GREENROOM_TRACE_COLLECTOR_ADDRESS);
    this.tests = this.connect(tests.TestServiceService, 'test-service', config.GREENROOM_TEST_SERVICE_ADDRESS);
    this.sessions = this.connect(
      sessions.SessionServiceService,
      'session-service',
      config.GREENROOM_SESSION_SERVICE_ADDRESS,
    );
  }

  /** Resolves if that service is ready. */
  async checkReady(name: ServiceName): Promise<void> {
    await this.connections.get(name)?.client.checkReady({});
  }

  onApplicationShutdown(): void {
    for (const { close } of this.connections.values()) close();
  }

  private connect<Definition extends RpcDefinition>(
    definition: Definition,
    name: ServiceName,
    address: string,
  ): Rpc<Definition> {
    const peer = { name, address, token: this.config.GREENROOM_SERVICE_TOKEN };
    const { client, close } = connectRpc({ ...definition, ...health.HealthServiceService }, peer);
    this.connections.set(name, { client, close });
    return client;
  }
}
