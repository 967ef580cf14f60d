export { measurer, type Bench } from './measurer.js';
