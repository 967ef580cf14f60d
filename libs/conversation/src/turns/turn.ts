import type { Execution, Step } from '@greenroom/engine';
import { asText, follow, isObject, MIB, type Json, type JsonObject } from '@greenroom/workflow';
import type { TurnEnding } from '../protocol/events.js';
import type { Casting } from './casting.js';

export const HISTORY_TURNS = 50;
const HISTORY_LENGTH = MIB;

export interface Exchange {
  readonly said: string;
  readonly answer: string | null;
}

/** The output of the `chat` trigger. Its history is the newest of the earlier turns that fit. */
export function chatInput(
  message: { readonly text: string; readonly attachments: Json[]; readonly audio?: Json },
  earlier: readonly Exchange[],
): JsonObject {
  let room = HISTORY_LENGTH;
  const kept = earlier
    .slice(-HISTORY_TURNS)
    .reverse()
    .filter(({ said, answer }) => (room -= said.length + (answer?.length ?? 0)) >= 0);
  const history = kept
    .reverse()
    .flatMap(({ said, answer }) => [
      { role: 'user', content: said },
      { role: 'assistant', content: answer ?? '' },
    ])
    .filter(({ content }) => content !== '');
  const { text, attachments, audio } = message;
  return { initial_message: text, attachments, history, ...(audio !== undefined && { audio }) };
}

/** How a turn ended, given its run. An exit that finished has answered, whatever another branch did afterwards. */
export function endingOf({ status, error, output, nodes }: Execution, exits: readonly string[]): TurnEnding {
  const hasExited = exits.some((id) => nodes[id]?.status === 'completed');
  if (status === 'cancelled' && !hasExited) return { status: 'stopped', answer: null, error: null };
  if (status === 'failed' && !hasExited) return { status, answer: null, error };
  if (!hasExited)
    return { status: 'failed', answer: null, error: error ?? 'the run reached no exit, so there is no answer' };
  return { status: 'completed', answer: answerIn(output), ...(typeof output !== 'string' && { output }), error };
}

/** What the first listener that ran heard, and what the first speaker that ran, `said`, was given. */
export function speechIn(
  { context }: Execution,
  { listeners, speakers }: Casting,
): { heard?: string; toSay?: string; said?: Step } {
  const textOf = (step: Step | undefined): string | undefined => {
    const text = step && follow(context, [step.id, 'text']);
    return typeof text === 'string' ? text : undefined;
  };
  const [listener, said] = [listeners, speakers].map((steps) => steps.find((step) => textOf(step) !== undefined));
  return { heard: textOf(listener), toSay: textOf(said), said };
}

function answerIn(output: Json): string {
  const texts = isObject(output) ? ['text', 'response', 'answer', 'message'].map((key) => output[key]) : [];
  return texts.find((text) => typeof text === 'string') ?? asText(output);
}
