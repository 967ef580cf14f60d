import { allowHostsSetting, allowStdioSetting, integerSetting } from '@greenroom/platform';
import { linkConfig } from '@greenroom/runs';
import { z } from 'zod';

export const executorConfig = linkConfig.extend({
  GREENROOM_ALLOW_HOSTS: allowHostsSetting,
  GREENROOM_ALLOW_MCP_STDIO: allowStdioSetting,
  /** While this many runs are on it, an executor takes no more. */
  GREENROOM_EXECUTOR_CAPACITY: integerSetting(256),
});

export type ExecutorConfig = z.output<typeof executorConfig>;
