import { stepsIn, type Program, type Step } from '@greenroom/engine';
import type { Json } from '@greenroom/workflow';

/** The parts that a workflow's nodes play in a conversation. */
export interface Casting {
  readonly trigger: Step;
  readonly listeners: readonly Step[];
  readonly speakers: readonly Step[];
  readonly exits: readonly string[];
  /** The nodes whose text an exit gives as it is, so that it can be shown while they write it. */
  readonly answerers: ReadonlySet<string>;
  /** Likewise, the one whose text is spoken. With several speakers, which one speaks is known only at the end. */
  readonly prompter: string | undefined;
}

/** Says why, if the workflow has no such chat trigger. */
export function castingOf({ root }: Program, triggerId: string | undefined): Casting | { fault: string } {
  const chats = root.steps.filter(({ node }) => node.type === 'chat');
  const [trigger, another] = chats.filter(({ id }) => triggerId === undefined || id === triggerId);
  if (another)
    return { fault: `the workflow has several chat triggers; name one of ${chats.map(({ id }) => id).join(', ')}` };
  if (!trigger)
    return { fault: `the workflow has no chat trigger${triggerId === undefined ? '' : ` named ${triggerId}`}` };

  /** Only straight from the node before. Whatever stands between, such as a check or an approval, may hold the text back. */
  function writerFor(step: Step, template: Json | undefined): string | undefined {
    const [, name, key] =
      (typeof template === 'string' && /^\{\{\s*([\w-]+)\.(response|text)\s*\}\}$/.exec(template)) || [];
    const sources = step.incoming.flatMap(({ from, port }) => (port === undefined && root.steps[from]) || []);
    const source = sources.find(({ id }) => id === name || (name === 'data' && step.incoming.length === 1));
    if (!source || step.node.join === 'all') return undefined;
    if (source.node.type === 'text-to-speech')
      return key === 'text' ? writerFor(source, source.node.config?.text) : undefined;
    return key === 'response' ? source.id : undefined;
  }

  const ofType = (type: string): Step[] => root.steps.filter(({ node }) => node.type === type);
  const speakers = ofType('text-to-speech');
  const speaker = speakers.length === 1 ? speakers[0] : undefined;
  return {
    trigger,
    listeners: stepsIn(root).filter(({ node }) => node.type === 'speech-to-text'),
    speakers,
    exits: stepsIn(root).flatMap(({ id, role }) => (role === 'exit' ? id : [])),
    answerers: new Set(ofType('exit').flatMap((exit) => writerFor(exit, exit.node.config?.output) ?? [])),
    prompter: speaker && writerFor(speaker, speaker.node.config?.text),
  };
}
