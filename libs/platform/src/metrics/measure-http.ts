import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import type { Metrics } from './metrics.js';

/** Labels a request with its route's pattern, never its path, which callers choose. */
export function measureHttp(app: NestFastifyApplication, metrics: Metrics): void {
  const labels = ['method', 'route', 'status'] as const;
  const durations = metrics.histogram('http_request_duration_seconds', 'HTTP requests answered', labels);
  const server = app.getHttpAdapter().getInstance();
  server.addHook('onResponse', ({ method, routeOptions }, { statusCode: status, elapsedTime }, done) => {
    durations.observe({ method, route: routeOptions.url ?? 'unknown', status }, elapsedTime / 1_000);
    done();
  });
}
