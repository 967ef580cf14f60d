export * from './coverage/coverage.js';
export * from './preparation/find-step.js';
export * from './preparation/prepare-case.js';
export { answerFault } from './preparation/script-faults.js';
export * from './records/report.js';
export * from './records/test-case.js';
export * from './records/test-run.js';
export * from './verdict/score-case.js';
