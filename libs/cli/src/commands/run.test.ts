import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chain, greenroom, project, start } from '../../test/project.js';

const W = 'a.workflow.json';
const AT_A_TERMINAL = 'process.stdin.isTTY = true';
const gate = chain([
  { id: 'ok', type: 'approval', config: { message: 'Ship it?' } },
  { id: 'ask', type: 'wait-for-input', config: { schema: { type: 'integer' } } },
]);

test('it prints logs, the span tree with skip reasons, and the output, with no raw control character', async () => {
  const workflow = chain([
    { id: 'f', type: 'function', config: { code: 'console.warn(data); return data' } },
    { id: 'c', type: 'conditional', config: { when: { path: 'data', operator: 'notExists' } } },
    { id: 'never', type: 'merge' },
  ]);
  workflow.edges[2].port = 'true';
  workflow.nodes.push({ id: 'out', type: 'exit', label: 'a\rb', config: { output: '{{data}}' } });
  workflow.edges.push({ from: 'c', port: 'false', to: 'out' });
  const { status, stdout } = await greenroom(project({ [W]: workflow }), 'run', W, '--input', '"\\u001b[2J\\u009b"');
  expect(stdout.replace(/[\d.]+ m?s/g, 'TIME').split('\n')).toEqual([
    '[warn] f: \\u001b[2J\\u009b',
    'Chain  completed  TIME',
    '├─ ✓ t  manual, TIME',
    '├─ ✓ f  function, TIME',
    '├─ ✓ c → false  conditional, TIME',
    '├─ ✓ a\\u000db  exit, TIME',
    '└─ - never  skipped: branch_not_taken',
    'Output:',
    '"\\u001b[2J\\u009b"',
    '',
  ]);
  expect(status).toBe(0);
});

test('--json gives the whole execution on a pipe, from the named trigger and an input file', async () => {
  const workflow = chain([]);
  workflow.nodes.push({ id: 'hook', type: 'webhook' });
  const input = { id: 7300000000000000123n, rows: Array.from({ length: 3 }, () => 'é'.repeat(2 ** 20)) };
  const folder = project({ [W]: workflow, 'in.json': input });
  const { status, json } = await greenroom(folder, 'run', W, '--json', '--trigger', 'hook', '--input', '@in.json');
  expect(json()).toMatchObject({ kind: 'development', trigger: 'hook', output: input, context: { hook: input } });
  expect(status).toBe(0);
});

test('written files go to a folder that it names, and replace nothing', async () => {
  const write = (id) => ({ id, type: 'write-file', config: { name: 'r.txt', content: id } });
  const folder = project({ [W]: chain([write('a'), write('b')]), 'out/r.txt': 'mine' });
  const { stdout } = await greenroom(folder, 'run', W, '--files-dir', 'out');
  const contents = readdirSync(join(folder, 'out')).map((name) => [
    name,
    readFileSync(join(folder, 'out', name), 'utf8'),
  ]);
  expect(Object.fromEntries(contents)).toEqual({ 'r.txt': 'mine', 'r-2.txt': 'a', 'r-3.txt': 'b' });
  expect(stdout).toContain('Wrote out/r-2.txt\nWrote out/r-3.txt\n');
});

test.each([
  [0, '', ['ok={"approved":true}', 'ask=5']],
  [1, "add --answer 'ask=JSON'", ['ok={"approved":true}']],
  [1, 'the --answer for ok does not fit', ['ok=true']],
  [2, '--answer okay: unknown node', ['okay=true']],
])('with no terminal, it exits %i and says "%s" given the answers %j', async (status, message, answers) => {
  const result = await greenroom(project({ [W]: gate }), 'run', W, ...answers.flatMap((it) => ['--answer', it]));
  expect(result).toMatchObject({ status, stderr: expect.stringContaining(message) });
});

test('at a terminal it asks until the answer fits', async () => {
  const { child, says, ended } = start(project({ [W]: gate }), ['run', W, '--json'], AT_A_TERMINAL);
  for (const [prompt, reply] of [
    ['Ship it?', 'yes, go'],
    ['Answer with JSON', '1.5'],
    ['expected integer', '2'],
  ]) {
    await says('stderr', prompt);
    child.stdin.write(`${reply}\n`);
  }
  expect((await ended).json().context).toEqual({ t: {}, ok: { approved: true, comment: 'go' }, ask: 2 });
});

test('Ctrl-C cancels the run, even at a prompt, and its execution is still printed', async () => {
  const { child, says, ended } = start(project({ [W]: gate }), ['run', W, '--json'], AT_A_TERMINAL);
  await says('stderr', 'Ship it?');
  child.kill('SIGINT');
  const { status, json } = await ended;
  expect(json()).toMatchObject({ status: 'cancelled', error: 'interrupted', nodes: { ok: { status: 'cancelled' } } });
  expect(status).toBe(1);
});

test('an invalid workflow does not run', async () => {
  const { status, json } = await greenroom(project({ [W]: chain([{ id: 'a', type: 'nope' }]) }), 'run', W, '--json');
  expect([status, json()]).toMatchObject([1, { valid: false, problems: [{ code: 'unknown_type' }] }]);
});

describe('a part of the workflow', () => {
  const folder = () =>
    project({
      [W]: chain([
        { id: 'boom', type: 'fail', config: { message: 'ran' } },
        { id: 'sum', type: 'set-fields', config: { fields: { n: '{{add boom.n data.n}}' } } },
      ]),
    });
  const outputOf = async (...args) =>
    JSON.parse((await greenroom(folder(), 'run', W, '--json', ...args)).stdout).output;

  test('--node runs one node on what it is given, and --pin stands in for one', async () => {
    expect(await outputOf('--node', 'sum', '--input', '{"n":1}', '--value', 'boom={"n":2}')).toEqual({ n: 3 });
    expect(await outputOf('--pin', 'boom={"n":2}')).toEqual({ n: 4 });
  });

  test('a misspelt pin runs nothing', async () => {
    expect(await greenroom(folder(), 'run', W, '--pin', 'bom=1')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('"bom"'),
    });
  });
});
