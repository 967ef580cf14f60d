import type { Mock, NodeDefinition } from '@greenroom/engine';
import { deepEqual, follow, type Json } from '@greenroom/workflow';
import type { Visit } from '../visits/visits.js';

const YEAR_MS = 365 * 86_400_000;

/** For a call that was cut short, or never began, because the run ended first. */
export const NO_REPLY: Mock = { error: 'the recorded run got no reply to this call', delayMs: YEAR_MS };

/** A mock for each of a visit's tries. `paced` ones take as long as they did. */
export function repliesOf(visit: Visit, paced: boolean): Mock[] {
  const { status, attempts, output, error = '', step, span } = visit;
  const retried = span?.metadata.waitingFor === 'retry' ? attempts : attempts - 1;
  // A span keeps only its last few failures, so the earlier ones are taken to be like the first of those.
  const known = span?.metadata.failedAttempts ?? [];
  const failures = Array.from({ length: retried }, (_, at) => known[Math.max(0, at - retried + known.length)]);
  const pace = paced && { delayMs: durationOfTry(visit) };
  const replies: Mock[] = failures.map((failure) => ({ error: failure?.message ?? error, ...pace }));

  if (status === 'completed') return [...replies, { output, ...pace }];
  if (status !== 'failed') return [...replies, NO_REPLY];
  const hadTriesLeft = attempts < (step?.node.retry?.attempts ?? 1);
  return [...replies, { error, ...(hadTriesLeft && { permanent: true }), ...pace }];
}

/** What the person said, which a trace shows only by its outcome. Nothing, if it was not answered at the first asking. */
export function answerOf(
  { status, attempts, output, error = '', span }: Visit,
  node: NodeDefinition,
): Json | undefined {
  const comment = /^rejected: (.*)$/s.exec(error)?.[1];
  const candidates: Json[] =
    status === 'completed'
      ? [{ approved: true }, { approved: true, data: output }, output]
      : [{ approved: false, ...(comment !== undefined && { comment }) }];
  const gives = (answer: Json): boolean => {
    try {
      const outcome = node.answered?.(answer, follow(span?.inputs, ['data']));
      return status === 'completed' && deepEqual(outcome, output);
    } catch (thrown) {
      return (thrown as Error).message === error;
    }
  };
  return attempts === 1 ? candidates.find(gives) : undefined;
}

/** At least 1 ms, so that all else that is ready goes first, and short of the node's own limit. */
function durationOfTry({ attempts, step, span }: Visit): number {
  if (!span?.end_time) return 1;
  const { delayMs = 1_000, factor = 1 } = step?.node.retry ?? {};
  let total = Date.parse(span.end_time) - Date.parse(span.start_time) + (span.metadata.virtualMs ?? 0);
  for (let retry = 0; retry < attempts - 1; retry += 1) total -= delayMs * factor ** retry;
  return Math.max(1, Math.min(Math.round(total / attempts), (step?.node.timeoutSeconds ?? Infinity) * 1_000 - 1));
}
