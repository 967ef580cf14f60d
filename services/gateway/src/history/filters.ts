import { logLevelSchema, runKindSchema } from '@greenroom/engine';
import { z } from 'zod';

/** A name or id to match exactly. */
export const nameFilter = z
  .string()
  .min(1)
  .refine((text) => !text.includes('\0'), 'must not hold a NUL')
  .optional();

const time = z.iso
  .datetime({ offset: true, error: 'must be a time such as 2026-01-31T09:00:00Z, with any + written as %2B' })
  .transform((text) => Date.parse(text))
  .optional();

/** What both the history and the logs are filtered by. */
export const runFilters = {
  workflowId: nameFilter,
  kind: runKindSchema.optional().describe('Test runs are listed only when asked for'),
  startedBy: nameFilter.describe("A user's email, or key:NAME"),
  since: time.describe('At or after this time'),
  until: time.describe('Before this time'),
};

export const logFilters = {
  ...runFilters,
  nodeId: nameFilter.describe('child/node for a node in a sub-workflow'),
  level: logLevelSchema.optional().describe('At least this level'),
  text: z.string().optional().describe('Found anywhere in the message, as it is written but in any case'),
};
