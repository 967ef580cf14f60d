// All that a client needs, with nothing that a browser cannot load.
export type * from './protocol/commands.js';
export type * from './protocol/events.js';
export * from './protocol/limits.js';
export * from './protocol/session-client.js';
export * from './protocol/transcript.js';
