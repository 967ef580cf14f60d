import { chatInput, type Exchange } from '@greenroom/conversation';
import { storeNameOf } from '@greenroom/engine';
import { judgeCase, MAX_TURNS, type CaseTurn, type TestCase } from '@greenroom/scoring';
import { deepEqual, unfitValue, type Json } from '@greenroom/workflow';
import { Unrecordable, type Stage } from '../reenact/stage.js';
import type { PastRun } from '../visits/run.js';
import { recordRun, type RecordOptions } from './record-run.js';

export interface PastTurn extends Exchange {
  /** Absent if the turn never began. The stage has the workflow as it was in this turn. */
  readonly played?: { readonly run: PastRun; readonly stage: Stage };
}

type ChatInput = Required<Pick<CaseTurn, 'attachments' | 'history'>> &
  Pick<CaseTurn, 'audio'> & { initial_message: string };

/** Makes a sealed case of a conversation, and gives it only once it has passed on the last turn's workflow. Throws Unrecordable. */
export async function recordConversation(past: readonly PastTurn[], options: RecordOptions = {}): Promise<TestCase> {
  const played = past.flatMap(({ played: it, ...exchange }, index) =>
    it && it.run.execution.status !== 'cancelled' ? { ...exchange, ...it, index } : [],
  );
  const last = played.at(-1);
  if (!last) throw new Unrecordable('it has no turn that ran to its end');
  refuseTooLong(played.length);

  const turns: CaseTurn[] = [];
  for (const [at, { run, stage, index }] of played.entries()) {
    const alone = await recordRun(run, stage, options).catch((error: unknown) => {
      throw error instanceof Unrecordable ? new Unrecordable(`turn ${index + 1}: ${error.message}`) : error;
    });
    turns.push(turnOf(alone, played.slice(0, at)));
  }

  const { createdAt, trigger } = last.run.execution;
  const { name = `Conversation of ${createdAt.slice(0, 16).replace('T', ' ')}`, tags = ['recorded'] } = options;
  const stopped = past.length - played.length;
  const description = `Recorded from a conversation.${stopped > 0 ? ' The turns that did not run to their end are left out.' : ''}`;
  const head = { name, description, tags: [...tags], live: false, inputNodeId: trigger };
  const venue = { program: last.run.program, catalog: last.stage.catalog, run: last.stage.rehearse };

  // Handing state on is part of what the case tests. But other runs may have changed it between the turns.
  let reason = '';
  for (const testCase of [
    { ...head, turns: handingStateOn(turns, played) },
    { ...head, turns },
  ]) {
    const unfit = unfitValue({ tests: [testCase as Json] });
    if (unfit) throw new Unrecordable(`its case ${unfit}`);
    const [failure] = (await judgeCase(testCase, venue)).verdict.validationResults.errors;
    if (!failure) return testCase;
    reason = failure.message;
  }
  throw new Unrecordable(`it does not happen again on the workflow of its last turn: ${reason}`);
}

/** Call it before loading the turns. */
export function refuseTooLong(turns: number): void {
  if (turns > MAX_TURNS) throw new Unrecordable(`it has ${turns} turns, and a case can have ${MAX_TURNS}`);
}

function turnOf(alone: TestCase, earlier: readonly Exchange[]): CaseTurn {
  const { name, description, tags, live, inputNodeId, inputData, expectedOutput, ...rest } = alone;
  const { initial_message: text, audio, attachments, history } = inputData as ChatInput;
  return {
    ...(audio ? { audio } : { text }),
    ...(attachments.length > 0 && { attachments }),
    ...(!deepEqual(history, chatInput({ text, attachments }, earlier).history) && { history }),
    ...(typeof expectedOutput === 'string'
      ? { expectedAnswer: expectedOutput }
      : expectedOutput !== undefined && { expectedOutput }),
    ...rest,
  };
}

/** Each store is filled only for the first turn that uses it. */
function handingStateOn(turns: readonly CaseTurn[], played: readonly { run: PastRun }[]): CaseTurn[] {
  const used = new Set<string>();
  return turns.map(({ state = {}, ...turn }, at) => {
    const fresh = Object.entries(state).filter(([store]) => !used.has(store));
    for (const { metadata } of played[at]?.run.spans ?? []) if (metadata.state) used.add(storeNameOf(metadata.state));
    return fresh.length > 0 ? { ...turn, state: Object.fromEntries(fresh) } : turn;
  });
}
