import { Controller, Get, Header, SetMetadata } from '@nestjs/common';
import { Registry } from 'prom-client';
import { OPERATIONAL_ROUTE } from '../service/health.controller.js';
import { Metrics } from './metrics.js';

export const METRICS_PATH = '/metrics';

@Controller()
@SetMetadata(OPERATIONAL_ROUTE, true)
export class MetricsController {
  @Get(METRICS_PATH)
  @Header('content-type', Registry.PROMETHEUS_CONTENT_TYPE)
  scrape(): Promise<string> {
    return Metrics.exposition();
  }
}
