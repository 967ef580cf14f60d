// All that a run or a test needs, without the protocol's schemas, which take time to load.
export * from './turns/casting.js';
export * from './turns/turn.js';
export * from './voice/wav.js';
