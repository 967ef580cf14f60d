import { integerSetting } from '@greenroom/platform';
import { linkConfig } from '@greenroom/runs';
import { z } from 'zod';

export const executorConfig = linkConfig.extend({
  /** Hosts that nodes may reach although their addresses are loopback, private or link-local. */
  GREENROOM_ALLOW_HOSTS: z
    .string()
    .default('')
    .transform((hosts) =>
      hosts
        .split(',')
        .map((host) => host.trim())
        .filter(Boolean),
    ),
  /** While this many runs are on it, an executor takes no more. */
  GREENROOM_EXECUTOR_CAPACITY: integerSetting(256),
});

export type ExecutorConfig = z.output<typeof executorConfig>;
