export * from './mount-services.js';
