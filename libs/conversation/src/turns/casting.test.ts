import { compile } from '@greenroom/engine';
import { bundleOf } from '@greenroom/workflow';
import { catalog } from '../../../nodes/src/index.js';
import { draft, node } from '../../../workflow/test/drafts.js';
import { castingOf } from './casting.js';
import { speechIn } from './turn.js';

const model = node('m', 'ai-gateway', { connection: 'c', model: 'x', prompt: 'p' });
const exit = (output) => node('out', 'exit', { output });
const cast = (chains, nodes, trigger) =>
  castingOf(compile(bundleOf(draft(chains, node('t', 'chat'), ...nodes)), catalog), trigger);

test.each([
  ['{{m.response}}', ['m']],
  ['{{ data.response }}', ['m']],
  ['Sure: {{m.response}}', []],
  ['{{m.object}}', []],
])('an exit that gives %s is written by %j', (output, writers) => {
  expect([...cast('t>m>out', [model, exit(output)]).answerers]).toEqual(writers);
});

test('text that must pass a check first is not shown early', () => {
  const guard = node('guard', 'conditional', { when: { path: 'm.response', operator: 'exists' } });
  expect(cast('t>m>guard guard.true>out', [model, guard, exit('{{m.response}}')]).answerers.size).toBe(0);
});

test('a voice workflow has a listener, a speaker, and a model that prompts it', () => {
  const speech = [
    node('hear', 'speech-to-text', { connection: 'c' }),
    node('say', 'text-to-speech', { connection: 'c', text: '{{m.response}}' }),
  ];
  expect(cast('t>hear>m>say>out', [model, ...speech, exit('{{say.text}}')])).toMatchObject({
    listeners: [{ id: 'hear' }],
    speakers: [{ id: 'say' }],
    prompter: 'm',
    answerers: new Set(['m']),
  });
});

test('of several speakers, the one that ran is spoken, and none before the end', () => {
  const says = ['a', 'b'].map((id) => node(id, 'text-to-speech', { connection: 'c', text: '{{m.response}}' }));
  const casting = cast('t>m>a>out m>b>out', [model, ...says, exit(1)]);
  expect(casting.prompter).toBeUndefined();
  expect(speechIn({ context: { b: { text: 'hello' } } }, casting)).toMatchObject({ toSay: 'hello', said: { id: 'b' } });
});

test('of several chat triggers, one must be named', () => {
  const two = (trigger) => cast('t>out u>out', [node('u', 'chat'), exit(1)], trigger);
  expect([two().fault, two('u').trigger.id, two('out').fault]).toEqual([
    'the workflow has several chat triggers; name one of t, u',
    'u',
    'the workflow has no chat trigger named out',
  ]);
});
