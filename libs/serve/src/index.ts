export * from './mount-services.js';
export * from './serve.js';
