import fc from 'fast-check';
import { randomDelays, randomWorkflows, shuffledCalls } from '../test/random-workflows.js';
import { work } from '../test/worker.js';

const check = (...property) => fc.assert(fc.asyncProperty(...property), { seed: 2026, numRuns: 150 });
const anyWorkflow = randomWorkflows({ failures: true });
const soundWorkflow = randomWorkflows({ failures: false });
const run = (document, delays, options) => work(document, { input: 1, http: shuffledCalls(delays).http, ...options });
const isEnding = ({ type, retryAt }) => type === 'node-completed' || (type === 'node-failed' && retryAt === undefined);

/** Where a worker can die: the entry that ends a run is only ever committed with the result. */
const prefixOf = ({ entries }, cut) => ({ entries: entries.slice(0, cut % entries.length) });

test('every node ends in exactly one state, and every span is closed', () =>
  check(anyWorkflow, randomDelays, async (document, delays) => {
    const { nodes, spans, stop, logs } = await run(document, delays);
    expect(Object.keys(nodes).sort()).toEqual(document.nodes.map(({ id }) => id).sort());
    for (const { status, skipReason } of Object.values(nodes)) {
      expect(['completed', 'failed', 'skipped', 'cancelled']).toContain(status);
      expect(skipReason !== undefined).toBe(status === 'skipped');
    }
    expect(spans.filter((span) => span.end_time === null || span.status === 'running')).toEqual([]);
    expect(stop.traceSize).toEqual({ spans: new Set(spans.map(({ id }) => id)).size, logs: logs.length });
  }));

test('no node runs twice in one iteration', () =>
  check(anyWorkflow, randomDelays, async (document, delays) => {
    const { entries, spans } = await run(document, delays);
    for (const tasks of [
      entries.filter(isEnding).map(({ task }) => task),
      spans.map(({ metadata }) => metadata.task),
    ]) {
      expect(new Set(tasks).size).toBe(tasks.length);
    }
  }));

test('without failures, the result does not depend on the order of completions', () =>
  check(soundWorkflow, randomDelays, randomDelays, async (document, one, other) => {
    const [first, second] = [await run(document, one), await run(document, other)];
    // As text, so that the order of keys counts too.
    expect(JSON.stringify(second.stop.result)).toBe(JSON.stringify(first.stop.result));
  }));

test('replaying any prefix of the journal and continuing gives the same result, and repeats no recorded effect', () =>
  check(soundWorkflow, randomDelays, randomDelays, fc.nat(), async (document, one, other, cut) => {
    const calls = shuffledCalls(one);
    const first = await work(document, { input: 1, http: calls.http });
    const past = prefixOf(first, cut);
    const again = shuffledCalls(other);
    const second = await work(document, { input: 1, http: again.http, past });

    expect(second.stop.result).toEqual(first.stop.result);
    const effects = new Set(first.entries.filter(({ type }) => type === 'effect-started').map(({ task }) => task));
    const recorded = past.entries.filter((entry) => isEnding(entry) && effects.has(entry.task));
    expect(again.keys).toHaveLength(calls.keys.length - recorded.length);
    expect(calls.keys).toEqual(expect.arrayContaining(again.keys));
  }));

test('replaying a whole journal, failures and all, gives the same result and trace, and runs nothing', () =>
  check(anyWorkflow, randomDelays, async (document, delays) => {
    const first = await run(document, delays);
    const second = await run(document, delays, { past: first });
    expect(second.entries).toEqual(first.entries);
    expect([second.stop, second.spans, second.logs]).toEqual([first.stop, first.spans, first.logs]);
  }));

test('a run with failures that is continued from any prefix ends, and keeps every recorded ending', () =>
  check(anyWorkflow, randomDelays, fc.nat(), async (document, delays, cut) => {
    const past = prefixOf(await run(document, delays), cut);
    const { entries, stop } = await run(document, delays, { past });
    const ended = entries.filter(isEnding).map(({ task }) => task);
    expect(stop.type).toBe('ended');
    expect(new Set(ended).size).toBe(ended.length);
  }));

test('resuming a failed run redoes no node that completed, and leaves a whole trace', () =>
  check(anyWorkflow, randomDelays, async (document, delays) => {
    const first = await run(document, delays);
    const http = shuffledCalls(delays, { broken: false }).http;
    const { entries, spans, stop } = await work(document, { input: 1, http, past: first, inbox: [{ type: 'resume' }] });

    expect(entries.length > first.entries.length).toBe(first.resumable);
    const completed = entries.filter(({ type }) => type === 'node-completed').map(({ task }) => task);
    expect(new Set(completed).size).toBe(completed.length);
    expect(spans.filter((span) => span.end_time === null)).toEqual([]);
    expect(stop.traceSize.spans).toBe(spans.length);
  }));
