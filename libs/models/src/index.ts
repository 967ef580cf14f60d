export { Models, type ModelOptions } from './models.js';
export type { Fetch } from './wire/fetch.js';
