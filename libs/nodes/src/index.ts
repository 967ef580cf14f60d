export { catalog } from './catalog.js';
export { createIo, type IoOptions, type NodeIo } from './io.js';
export { checkAnswer } from './people/check-answer.js';
export { httpTriggerConfig, type HttpTriggerConfig } from './triggers/http-trigger.js';
export { tryConnection } from './connections/try-connection.js';
export { tableIn } from './csv/read-csv.js';
export { fileNameSchema, mediaTypeOf, mediaTypeSchema, noSuchFile } from './files/file.js';
