import { integerSetting } from '@greenroom/platform';
import { z } from 'zod';

export const schedulerConfig = z.object({
  /** How long a worker may be silent before its runs go to another. */
  GREENROOM_LEASE_MS: integerSetting(10_000, 1_000),
});

export type SchedulerConfig = z.output<typeof schedulerConfig>;
