import { runService } from '@greenroom/platform';
import { scheduler } from './index.js';

await runService(scheduler);
