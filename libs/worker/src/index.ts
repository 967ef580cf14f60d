export * from './crossings.js';
export * from './protocol.js';
export * from './wire/link.js';
