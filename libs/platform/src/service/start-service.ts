import 'reflect-metadata';
import type { AddressInfo } from 'node:net';
import { health } from '@greenroom/contracts';
import { Module, type DynamicModule, type Provider } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { Transport, type GrpcOptions, type NestMicroservice } from '@nestjs/microservices';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import { Bus } from '../bus/bus.js';
import { Database } from '../database/database.js';
import { Peers } from '../rpc/peers.js';
import { MESSAGE_LIMITS, type RpcDefinition } from '../rpc/rpc-client.js';
import { RpcErrorFilter, ServiceTokenGuard } from '../rpc/rpc-controller.js';
import { CONFIG, databaseConfig, DEFAULT_PORTS, platformConfig, readConfig } from './config.js';
import type { DatabaseConfig, Environment, PlatformConfig } from './config.js';
import { HealthController } from './health.controller.js';
import { Lifetime } from './lifetime.js';
import { Log } from './log.js';
import { DEFINITION, type ServiceDefinition } from './service-definition.js';

export interface RunningService {
  readonly app: NestFastifyApplication;
  readonly httpPort: number;
  /** Turns unready, lets the work in hand finish, then closes its connections. */
  stop(): Promise<void>;
}

@Module({})
class PlatformModule {}

/** Checks the configuration, migrates the service's schema, and listens. Throws a ConfigError for a bad setting. */
export async function startService(definition: ServiceDefinition, environment: Environment): Promise<RunningService> {
  const { name, storage, rpc, http } = definition;
  const schema = platformConfig.extend({ ...(storage && databaseConfig.shape), ...definition.config?.shape });
  const config = readConfig(schema, environment) as PlatformConfig & DatabaseConfig;
  const log = new Log(name, config.GREENROOM_LOG_LEVEL);
  const lifetime = new Lifetime(log);

  const closers: (() => Promise<unknown>)[] = [];
  const stop = async (): Promise<void> => {
    await lifetime.end();
    for (const close of closers.splice(0).reverse()) await close();
  };

  try {
    const database = storage && (await Database.open(storage, config, log));
    if (database) closers.push(() => database.close());
    const bus = await Bus.connect(name, config, log, lifetime);
    closers.push(() => bus.close());

    const provided = [
      [DEFINITION, definition],
      [CONFIG, config],
      [Log, log],
      [Lifetime, lifetime],
      [Bus, bus],
      [Database, database],
    ] as const;
    const values = provided.flatMap(([provide, useValue]) => (useValue ? [{ provide, useValue }] : []));
    const app = await NestFactory.create<NestFastifyApplication>(
      rootModule(definition, values),
      http?.adapter() ?? new FastifyAdapter(),
      {
        logger: log.forNest(),
        abortOnError: false,
        bodyParser: false,
      },
    );
    closers.push(() => app.close());

    await http?.prepare(app);
    if (rpc)
      serveRpc(
        app,
        rpc,
        config.GREENROOM_GRPC_LISTEN ?? `${config.GREENROOM_HOST}:${DEFAULT_PORTS[name].grpc}`,
        config,
        log,
      );
    await app.init();
    await app.startAllMicroservices();
    await app.listen(config.GREENROOM_HTTP_PORT ?? DEFAULT_PORTS[name].http, config.GREENROOM_HOST);
    const { port } = app.getHttpServer().address() as AddressInfo;
    log.info('started', { httpPort: port });
    return { app, httpPort: port, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

function rootModule({ module }: ServiceDefinition, values: Provider[]): DynamicModule {
  const providers = [...values, Peers];
  return {
    module: PlatformModule,
    global: true,
    imports: [module],
    controllers: [HealthController],
    providers,
    exports: providers,
  };
}

function serveRpc(
  app: NestFastifyApplication,
  rpc: RpcDefinition,
  url: string,
  config: PlatformConfig,
  log: Log,
): void {
  const nameOf = (service: RpcDefinition): string => Object.values(service)[0]?.path.split('/')[1] ?? '';
  const packageDefinition = Object.fromEntries(
    [rpc, health.HealthServiceService].map((service) => [nameOf(service), service]),
  );
  const channelOptions = { ...MESSAGE_LIMITS, 'grpc.enable_channelz': 0 };
  const server = app.connectMicroservice<GrpcOptions>(
    {
      transport: Transport.GRPC,
      options: { url, package: 'greenroom', packageDefinition, channelOptions, gracefulShutdown: true },
    },
    { deferInitialization: true },
  );
  // The application calls the modules' lifecycle hooks; the server must not call them again.
  (server as NestMicroservice).setIsInitHookCalled(true);
  server.useGlobalGuards(new ServiceTokenGuard(config.GREENROOM_SERVICE_TOKEN));
  server.useGlobalFilters(new RpcErrorFilter(log));
}
