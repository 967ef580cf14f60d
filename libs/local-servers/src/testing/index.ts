export { freePort } from '../system/free-port.js';
export { eventually } from './eventually.js';
export { freshEnvironment, type TestEnvironment } from './fresh-environment.js';
