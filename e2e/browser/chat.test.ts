import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pcmOf, wavOf } from '@greenroom/conversation';
import { startProvider } from '@greenroom/models/testing';
import { button, card, dialog, field, link, panel, reaches, shows, useBrowser } from '../test/browser.js';
import { node, workflow } from '../test/documents.js';
import { programConnection, speechSettings } from '../test/speech.js';

const THINK = { connection: 'models', model: 'm', messages: '{{t.history}}' };
const support = {
  ...workflow(
    [
      node('t', 'chat', { public: true }),
      node('think', 'ai-gateway', { ...THINK, prompt: '{{t.initial_message}}' }),
      node('out', 'exit', { output: '{{think.response}}' }),
    ],
    't>think>out',
  ),
  name: 'Support',
};
let provider, folder, supportId;

const world = useBrowser(async () => {
  folder = await mkdtemp(join(tmpdir(), 'greenroom-microphone-'));
  const said = await readFile(new URL('../../examples/voice/where-is-my-order.wav', import.meta.url));
  const { pcm, sampleRate } = pcmOf(said);
  const silence = Buffer.alloc(2 * sampleRate);
  await writeFile(join(folder, 'said.wav'), wavOf(Buffer.concat([silence, pcm, silence]), sampleRate));
  return {
    settings: await speechSettings(),
    flags: [
      '--use-fake-ui-for-media-stream',
      '--use-fake-device-for-media-stream',
      `--use-file-for-fake-audio-capture=${join(folder, 'said.wav')}%noloop`,
    ],
  };
});

beforeAll(async () => {
  provider = await startProvider();
  const models = { name: 'models', type: 'model', config: { provider: 'openai-compatible', url: provider.url } };
  for (const connection of [models, programConnection('espeak'), programConnection('sphinx')])
    await world.api.post('/connections', connection);
  supportId = await world.api.deploy(support);
});
afterAll(() => Promise.all([provider.close(), rm(folder, { recursive: true })]));

const messages = (page) => page.getByRole('log', { name: 'Messages' });
const status = (page, name) => page.getByRole('status', { name });

async function send(page, text) {
  await field(page, 'Message').fill(text);
  await field(page, 'Message').press('Enter');
}

it('chats with the draft through a dropped connection and a reload, and saves the session as a test', async () => {
  const { page, api } = world;
  let socket, release;
  let isCut = false;
  await page.routeWebSocket('**/sessions', (route) => (isCut ? route.close() : (socket = route).connectToServer()));
  provider.reply(
    { text: 'It will arrive tomorrow.', hold: { after: 'arrive', until: new Promise((go) => (release = go)) } },
    { text: 'You are welcome.' },
  );
  await page.goto(`/workflows/${supportId}/test?panel=debug`);
  await field(page, 'Message').waitFor();
  await page
    .locator('[type=file]')
    .setInputFiles({ name: 'order.txt', mimeType: 'text/plain', buffer: Buffer.from('7') });
  await send(page, 'Where is my order?');
  await shows(messages(page), /order\.txt\s+It will/);
  await reaches(page, 'think', 'running');
  await send(page, 'Thanks');
  await shows(status(page, 'Activity'), '1 queued');

  isCut = true;
  await socket.close();
  await shows(status(page, 'Connection'), 'Reconnecting…');
  release();
  isCut = false;
  const whole = /^Where is my order\?\s+order\.txt\s+It will arrive tomorrow\.\s+Thanks\s+You are welcome\.$/;
  await shows(messages(page), whole);
  await page.reload();
  await shows(messages(page), whole);
  await reaches(page, 'out', 'completed');

  await button(page, 'Rerun from this message').last().click();
  await shows(messages(page), /tomorrow\.$/);
  expect(await field(page, 'Message').inputValue()).toBe('Thanks');

  await button(page, 'Save as test').click();
  await button(page, 'Save the test').click();
  const drawer = dialog(page, 'Test case');
  await drawer.waitFor();
  const path = `/test-cases/${new URL(page.url()).searchParams.get('case')}`;
  const { turns } = await api.get(path);
  expect(turns).toMatchObject([{ text: 'Where is my order?' }]);
  await field(drawer, 'Name').fill('Renamed');
  await button(drawer, 'Save the test').click();
  await drawer.waitFor({ state: 'hidden' });
  expect(await api.get(path)).toMatchObject({ name: 'Renamed', turns });
});

it('lets a stranger chat with a deployed workflow, stop an answer, come back to it and clear it', async () => {
  await world.page.goto(`/workflows/${supportId}/versions`);
  const page = await world.open();
  await page.goto(await link(world.page, 'Public chat').getAttribute('href'));
  provider.reply({ text: 'We open at nine.', hold: { after: 'nine', until: new Promise(() => {}) } });
  await send(page, 'When do you <b>open</b>?');
  await shows(messages(page), 'We open');
  await button(page, 'Stop current response').click();
  await shows(messages(page), 'Stopped');
  await page.reload();
  await shows(messages(page), /^When do you <b>open<\/b>\?.*Stopped$/s);

  await button(page, 'Clear history').click();
  await button(page, 'Clear').click();
  await page.getByText('Start the conversation').waitFor();
});

it("hears the microphone in the editor's live test, speaks the answer, and shows a node's spans", async () => {
  const { page, api } = world;
  const nodes = [
    node('t', 'chat'),
    node('hear', 'speech-to-text', { connection: 'sphinx' }),
    node('say', 'text-to-speech', { connection: 'espeak', text: 'You asked {{hear.text}}.' }),
    node('out', 'exit', { output: '{{say.text}}' }),
  ];
  await page.goto(`/workflows/${await api.create(workflow(nodes, 't>hear>say>out'))}`);
  await button(page, 'Run').click();
  await button(panel(page, 'Live test'), 'Microphone').click();
  await shows(status(page, 'Activity'), 'Speaking');
  await shows(messages(page), /^where is my order\s+You asked where is my order\./);

  await reaches(page, 'out', 'completed');
  await card(page, 'hear').click();
  await panel(page, 'Node').getByRole('combobox', { name: 'Span' }).waitFor();
  await shows(panel(page, 'Node'), 'where is my order');
});
