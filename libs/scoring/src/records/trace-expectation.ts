import { spanSchema } from '@greenroom/engine';
import { z } from 'zod';

const amountSchema = z.number().min(0);

const boundsSchema = z
  .union([amountSchema, z.strictObject({ min: amountSchema.optional(), max: amountSchema.optional() })], {
    error: 'must be a number from 0 up, or {min, max}',
  })
  .refine((bounds) => typeof bounds === 'number' || Object.keys(bounds).length > 0, 'must have min or max');

export const measuresSchema = z.object({
  calls: z.number().describe('Tries of nodes: retries and loop items each count'),
  durationMs: z.number().describe('Real and virtual time together'),
  virtualMs: z.number().describe('Virtual time alone, which is the same in every run'),
  tokens: z.number().nullable().describe('Input and output together. Null is unknown, which is within no bounds'),
  cost: z.number().nullable(),
});

export const MEASURES = measuresSchema.keyof().options;

export const traceExpectationSchema = z
  .strictObject({
    node: z.string().optional(),
    nodeType: z.string().optional(),
    spanType: spanSchema.shape.span_type.optional(),
    calls: boundsSchema.optional().describe('Selecting no span fails, unless this is 0'),
    durationMs: boundsSchema.optional(),
    virtualMs: boundsSchema.optional(),
    tokens: boundsSchema.optional(),
    cost: boundsSchema.optional(),
  })
  .refine((it) => MEASURES.some((measure) => it[measure] !== undefined), `must have one of ${MEASURES.join(', ')}`);

export type Bounds = z.output<typeof boundsSchema>;
export type Measures = z.output<typeof measuresSchema>;
export type TraceExpectation = z.output<typeof traceExpectationSchema>;
