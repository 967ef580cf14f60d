import { formatLocation, parseShape, shapeIssues } from '@greenroom/workflow';
import { metricSchema, spelledOut, type Metric, type MetricScore } from '../records/metric.js';
import { failureAt, type Failure } from '../records/test-run.js';
import { sampleOf, type Exchange, type MetricExpectations, type Sample } from './sample.js';

/** Gives a score for each metric, in order. `judge` is the case's choice, if it has one. */
export type Measure = (sample: Sample, metrics: readonly Metric[], judge: string | undefined) => Promise<MetricScore[]>;

export interface MetricResults {
  /** Absent without metrics. */
  readonly scores?: MetricScore[];
  /** The scores that miss their thresholds. */
  readonly failures: Failure[];
  /** The metrics that got no score, which make a case an error. */
  readonly faults: Failure[];
}

/** Why the metrics cannot be read, if they cannot. */
export function metricFaults({ targetMetrics = [] }: MetricExpectations): Failure[] {
  return targetMetrics
    .flatMap((entry, index) => shapeIssues(parseShape(metricSchema, spelledOut(entry)).error, ['targetMetrics', index]))
    .map(({ location, message }) => failureAt(location, message));
}

/** Takes expectations that have no `metricFaults`. */
export async function judgeMetrics(
  exchange: Exchange,
  expectations: MetricExpectations,
  measure: Measure | undefined,
): Promise<MetricResults> {
  const metrics = (expectations.targetMetrics ?? []).map((entry) => metricSchema.parse(spelledOut(entry)));
  if (metrics.length === 0) return { failures: [], faults: [] };
  if (!measure) return { failures: [], faults: [failureAt(['targetMetrics'], 'there is no judge model here')] };

  const scores = await measure(sampleOf(exchange, expectations), metrics, expectations.judge);
  const failuresAmong = (wanted: (score: MetricScore) => boolean): Failure[] =>
    scores.flatMap((score, index) => (wanted(score) ? failureOf(score, index) : []));
  return {
    scores,
    failures: failuresAmong(({ score, passed }) => score !== null && !passed),
    faults: failuresAmong(({ score }) => score === null),
  };
}

/** Lower-is-better scores are turned round first. Null if any is missing. */
export function averageScore(scores: readonly MetricScore[]): number | null {
  let sum = 0;
  for (const { score, direction } of scores) {
    if (score === null) return null;
    sum += direction === 'lower-is-better' ? 1 - score : score;
  }
  return sum / scores.length;
}

function failureOf({ metric, label = metric, score, threshold, direction, reason }: MetricScore, at: number): Failure {
  const location = ['targetMetrics', at];
  if (score === null) return failureAt(location, `${formatLocation(location)}: ${label} has no score: ${reason}`);
  const bound = direction === 'lower-is-better' ? 'at most' : 'at least';
  return failureAt(location, `expected ${label} of ${bound} ${threshold}, got ${Number(score.toFixed(4))}: ${reason}`);
}
