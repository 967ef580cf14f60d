import { runService } from '@greenroom/platform';
import { traceCollector } from './index.js';

await runService(traceCollector);
