export type * from './backend/backend.js';
export * from './files/test-files.js';
export * from './files/workflow-files.js';
