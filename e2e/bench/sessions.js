// 500 open sessions take 20 turns a second between them, from a model that answers at once. What is measured is the time
// from sending a message to its first token, less that of asking the model directly. Exits 1 if the target is missed.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { SessionClient } from '@greenroom/conversation';
import { eventually } from '@greenroom/local-servers/testing';
import { startProvider } from '@greenroom/models/testing';
import { WebSocket } from 'ws';
import { chainOf, startServe } from './serve.js';

const TARGET_MS = 50;
const SESSIONS = 500;
const TURNS_PER_SECOND = Number(process.env.TURNS_PER_SECOND ?? 20);
const SECONDS = Number(process.env.BENCH_SECONDS ?? 20);
const REPLY = 'one two three four five six seven eight nine ten';

const provider = await startProvider(() => ({ text: REPLY }));
const server = await startServe({ GREENROOM_LOG_LEVEL: 'warn' });

function openSession(workflowId) {
  const session = { seq: 0, ended: 0, text: '' };
  const headers = { authorization: `Bearer ${server.key}` };
  return new Promise((resolve) => {
    session.client = new SessionClient({
      start: { type: 'open', workflowId, mode: 'live' },
      connect: () => new WebSocket(`${server.url.replace('http', 'ws')}/api/v1/sessions`, { headers }),
      onFrame(frame) {
        assert.notEqual(frame.type, 'error', frame.message);
        if (frame.type === 'ready') return resolve(session);
        if ('seq' in frame) assert.equal(frame.seq, (session.seq += 1));
        if (frame.type === 'token' && frame.offset === 0) session.waits.push(performance.now() - session.sentAt);
        if (frame.type === 'token') session.text += frame.text;
        if (frame.type !== 'turn.ended') return;
        assert.deepEqual([session.text, frame.answer], [REPLY, REPLY]);
        Object.assign(session, { text: '', ended: session.ended + 1 });
      },
    });
  });
}

/** Messages go out on schedule whether or not earlier ones have been answered, so a backlog shows. */
async function load(sessions, seconds) {
  const waits = [];
  const turns = seconds * TURNS_PER_SECOND;
  const endedNow = () => sessions.reduce((sum, { ended }) => sum + ended, 0);
  const [start, before] = [performance.now(), endedNow()];
  for (let n = 0; n < turns; n += 1) {
    await sleep(start + (n * 1_000) / TURNS_PER_SECOND - performance.now());
    const session = Object.assign(sessions[(before + n) % SESSIONS], { waits, sentAt: performance.now() });
    session.client.send({ type: 'message', id: randomUUID(), text: 'hello' });
  }
  await eventually(() => endedNow() === before + turns, { timeoutMs: 120_000 });
  return waits.sort((a, b) => a - b);
}

async function directMs() {
  const waits = [];
  for (let n = 0; n < 101; n += 1) {
    const start = performance.now();
    const { body } = await fetch(`${provider.url}/chat/completions`, { method: 'POST', body: '{"stream":true}' });
    await body.pipeTo(new WritableStream({ write: () => void (waits[n] ??= performance.now() - start) }));
  }
  return waits.sort((a, b) => a - b)[50];
}

const sessions = [];
try {
  await server.post('/connections', {
    name: 'm',
    type: 'model',
    config: { provider: 'openai-compatible', url: provider.url },
  });
  const { id } = await server.post(
    '/workflows',
    chainOf('Chat', [
      { id: 'chat', type: 'chat' },
      { id: 'ask', type: 'ai-gateway', config: { connection: 'm', model: 'm', prompt: '{{chat.initial_message}}' } },
      { id: 'out', type: 'exit', config: { output: '{{ask.response}}' } },
    ]),
  );
  await server.post(`/workflows/${id}/deploy`);
  while (sessions.length < SESSIONS) sessions.push(await openSession(id));
  await load(sessions, SECONDS);
  const waits = await load(sessions, SECONDS);
  const direct = await directMs();
  const [p50, p95] = [0.5, 0.95].map((share) => waits[Math.ceil(share * waits.length) - 1] - direct);
  const events = sessions.reduce((sum, { seq }) => sum + seq, 0);
  console.log(`${SESSIONS} sessions, ${TURNS_PER_SECOND} turns/s: ${events} events, none lost or out of order`);
  console.log(`added to the first token: p50 ${p50.toFixed(0)} ms, p95 ${p95.toFixed(0)} ms (target ${TARGET_MS} ms)`);
  process.exitCode = p95 > TARGET_MS ? 1 : 0;
} finally {
  for (const { client } of sessions) client.close();
  await Promise.all([server.stop(), provider.close()]);
}
