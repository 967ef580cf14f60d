export * from './mutants.js';
export * from './report.js';
export * from './test-mutants.js';
