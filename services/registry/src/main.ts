import { runService } from '@greenroom/platform';
import { registry } from './index.js';

await runService(registry);
