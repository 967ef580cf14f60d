import type { MetricScore } from '@greenroom/scoring';

export function describeScore({ metric, label = metric, score, threshold, direction, judge }: MetricScore): string {
  const bound = direction === 'lower-is-better' ? 'at most' : 'at least';
  return `${label} ${score?.toFixed(2) ?? 'not scored'} (${bound} ${threshold}${judge ? `, judged by ${judge}` : ''})`;
}
