import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from '@greenroom/local-servers/testing';
import { startProvider } from '@greenroom/models/testing';
import { greenroom, project, start } from '../../test/project.js';

const FILE = 'bot.workflow.json';
const bot = {
  name: 'Bot',
  nodes: [
    { id: 'message', type: 'chat' },
    {
      id: 'agent',
      type: 'react-agent',
      config: {
        connection: 'models',
        model: 'm',
        task: '{{message.initial_message}} ({{message.history.length}}, {{length message.attachments}})',
      },
    },
    { id: 'history', type: 'memory' },
    {
      id: 'refund',
      type: 'function',
      tool: { description: 'Refunds', approval: { message: 'Refund it?' } },
      config: { code: 'return "done"' },
    },
    { id: 'answer', type: 'exit', config: { output: '{{agent.response}}' } },
  ],
  edges: [
    { from: 'message', to: 'agent' },
    { from: 'agent', to: 'answer' },
    { from: 'history', to: 'agent', connector: 'memory' },
    { from: 'refund', to: 'agent', connector: 'tools' },
  ],
};

let provider, folder;
beforeEach(async () => {
  provider = await startProvider();
  const models = { type: 'model', config: { provider: 'openai-compatible', url: provider.url } };
  folder = project({ [FILE]: bot, 'note.txt': 'hello', 'greenroom.connections.json': { connections: { models } } });
});
afterEach(() => provider.close());
const heard = (at) =>
  provider.requests
    .at(at)
    .body.messages.filter(({ role }) => role === 'user')
    .map(({ content }) => content);

test('piped lines are messages and approvals, and the recording passes with no model', async () => {
  provider.reply({ text: 'Hello Ada.' }, { toolCalls: [{ name: 'refund' }] }, { text: 'Refunded.\u001b[2J' });
  const chat = start(folder, ['chat', FILE, '--record', 'bot.test.yaml']);
  chat.child.stdin.end('I am Ada\n\n/attach note.txt\nRefund me\ny\n');
  const { status, stdout, stderr } = await chat.ended;
  expect({ status, stdout, stderr }).toMatchObject({
    status: 0,
    stdout: 'Hello Ada.\nRefunded.\\u001b[2J\n',
    stderr: expect.stringContaining('Refund it?'),
  });
  expect(heard(-1)).toEqual(['I am Ada (0, 0)', 'Refund me (2, 1)']);

  expect(readFileSync(join(folder, 'bot.test.yaml'), 'utf8')).not.toMatch(/^ +(state|history):/m);
  const [testRun] = (await greenroom(folder, 'test', '--json')).json().testRuns;
  expect(testRun).toMatchObject({ status: 'passed', turns: [{ said: 'I am Ada' }, { said: 'Refund me' }] });
  expect(provider.requests).toHaveLength(3);
});

test('an answer shows while it is written, Ctrl-C stops it, and /clear leaves the memory', async () => {
  provider.reply(
    { text: 'First.' },
    { text: 'word '.repeat(10_000), delayMs: 20 },
    { text: 'Third.' },
    { text: 'Fourth.' },
  );
  const chat = start(folder, ['chat', FILE, '--record', 'bot.test.yaml']);
  chat.child.stdin.write('one\n/clear\n/nonsense\n/attach missing.txt\ntwo\n');
  await chat.says('stdout', 'word word');
  chat.child.kill('SIGINT');
  await chat.says('stderr', 'Stopped.');
  chat.child.stdin.write('//three\nfour\n/exit\n');
  await eventually(() => chat.child.exitCode !== null);
  const { status, stdout, stderr } = await chat.ended;
  expect([status, stdout]).toEqual([1, expect.stringMatching(/^First\.\n(word ?)+\nThird\.\nFourth\.\n$/)]);
  expect(stderr).toMatch(/\/attach FILE adds[^]*missing\.txt[^]*Recorded/);
  expect(heard(2)).toEqual(['one (0, 0)', '/three (1, 0)']);
  expect((await greenroom(folder, 'test', '--json')).json().testRuns).toMatchObject([
    { status: 'passed', turns: [{}, {}] },
  ]);
});

test("a test file's missing WAV is refused with its line", async () => {
  const tests = project({
    [FILE]: bot,
    'bot.test.yaml': `workflow: ${FILE}\ntests:\n  - name: a\n    turns:\n      - audio: gone.wav\n`,
  });
  expect(await greenroom(tests, 'test')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/bot.test.yaml:5.*gone\.wav/),
  });
});
