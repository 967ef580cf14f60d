export { type LocalServers, type LocalServersOptions, startLocalServers } from './local-servers.js';
export type { StartOptions } from './options.js';
export { type LocalNats, startNats } from './servers/nats.js';
export { startPostgres } from './servers/postgres.js';
export type { LocalServer } from './servers/server.js';
export { LocalServerError } from './system/local-server-error.js';
