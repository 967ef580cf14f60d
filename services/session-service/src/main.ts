import { runService } from '@greenroom/platform';
import { sessionService } from './index.js';

await runService(sessionService);
