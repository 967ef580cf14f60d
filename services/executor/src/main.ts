import { runService } from '@greenroom/platform';
import { executor } from './index.js';

await runService(executor);
