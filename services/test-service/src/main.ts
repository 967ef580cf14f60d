import { runService } from '@greenroom/platform';
import { testService } from './index.js';

await runService(testService);
