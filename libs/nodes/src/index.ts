export { catalog } from './catalog.js';
export { createIo, type IoOptions, type NodeIo } from './io.js';
export { checkAnswer } from './people/check-answer.js';
export { httpTriggerConfig, type HttpTriggerConfig } from './triggers/http-trigger.js';
