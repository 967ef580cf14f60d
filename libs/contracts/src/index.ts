export * as bus from './generated/greenroom/bus/v1/bus.js';
export * as health from './generated/greenroom/health/v1/health.js';
export * as registry from './generated/greenroom/registry/v1/registry.js';
export * as scheduler from './generated/greenroom/scheduler/v1/scheduler.js';
export * as sessions from './generated/greenroom/sessions/v1/sessions.js';
export * as tests from './generated/greenroom/tests/v1/tests.js';
export * as traces from './generated/greenroom/traces/v1/traces.js';
export * as worker from './generated/greenroom/worker/v1/worker.js';
export * from './topics.js';
