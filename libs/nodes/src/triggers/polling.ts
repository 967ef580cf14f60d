import { z } from 'zod';

/** The config that every polling trigger has. */
export function pollingFields(everySeconds: number): {
  everySeconds: z.ZodDefault<z.ZodInt>;
  existing: z.ZodType<'skip' | 'run'>;
} {
  return {
    everySeconds: z.int().min(1).max(86_400).default(everySeconds).describe('The time between polls'),
    existing: z
      .enum(['skip', 'run'])
      .default('skip')
      .describe('What becomes of the items that are there at the deploy'),
  };
}
