import { runService } from '@greenroom/platform';
import { gateway } from './index.js';

await runService(gateway);
