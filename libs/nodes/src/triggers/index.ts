export { attributesSchema, type Attribute } from './attributes.js';
export { emailConfig, type EmailConfig } from './email.js';
export { feedConfig, type FeedConfig } from './feed.js';
export { formConfig, type FormConfig } from './form.js';
export { readForm, type FormReading } from './form-values.js';
export { httpTriggerConfig, type HttpTriggerConfig } from './http-trigger.js';
export { receivedFile, type ReceivedFile } from './received-file.js';
export { scheduleConfig, tickOutput, type ScheduleConfig } from './schedule.js';
export { lastTick, nextTick } from './ticks.js';
