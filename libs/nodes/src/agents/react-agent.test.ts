import { agent, calls, doubler, MODEL, promptsOf, team, treeOf } from '../../test/agents.js';
import { errorsOf, run, workflowOf } from '../../test/run.js';

const withDoubler = (config, tool) => team([agent('agent', config), doubler('double', tool)], 'double>agent');
const spent = (cost, inputTokens = 10) => ({ inputTokens, outputTokens: 1, cost });

describe('an agent', () => {
  it('gives each tool result to the model, and nests the calls under its node', async () => {
    const mocks = { agent: [calls(['double', { n: 2 }], ['double', { n: 5 }]), { reply: '4 and 10' }] };
    const result = await run(withDoubler({ system: 'Be brief' }), { mocks });

    expect(result.output).toMatchObject({ response: '4 and 10', steps: 2 });
    expect(result.output.toolCalls.map((call) => call.result)).toEqual([{ n: 4 }, { n: 10 }]);
    expect(promptsOf(result)[1].map(({ role, content }) => `${role} ${content}`)).toEqual([
      'system Be brief',
      'user help',
      'assistant ',
      'tool {"n":4}',
      'tool {"n":10}',
    ]);
    expect(treeOf(result.spans)).toEqual([
      'WORKFLOW Test',
      '  NODE t',
      '  NODE agent',
      '    AGENT agent',
      '      LLM m',
      '      TOOL double',
      '      TOOL double',
      '      LLM m',
    ]);
    expect(result.spans.find(({ span_type }) => span_type === 'TOOL')).toMatchObject({
      inputs: { data: { n: 2 } },
      metadata: { calledBy: 'agent', tool: 'double' },
    });
    expect(result.nodes.double.status).toBe('completed');
    expect(result.context).not.toHaveProperty('double');
  });

  it.each([
    ['an unknown tool', ['triple', {}], 'there is no tool named "triple"; those are double'],
    ['arguments that do not fit', ['double', { n: 'two' }], 'the arguments do not fit: $.n'],
    ['arguments that are not JSON', ['double', '{"n":'], 'the arguments must be a JSON object'],
  ])('tells the model of %s, and runs nothing', async (_, call, fault) => {
    const result = await run(withDoubler(), { mocks: { agent: [calls(call), { reply: 'sorry' }] } });
    expect(result.status).toBe('completed');
    expect(promptsOf(result)[1].at(-1)).toMatchObject({ isError: true, content: expect.stringContaining(fault) });
    expect(result.nodes.double).toMatchObject({ status: 'skipped', skipReason: 'upstream_not_run' });
  });

  it("tells the model of a tool's failure, which does not spoil the run", async () => {
    const mocks = { agent: [calls(['double', { n: 1 }]), { reply: 'it is down' }], double: { error: 'down' } };
    expect(await run(withDoubler(), { mocks })).toMatchObject({
      status: 'completed',
      output: { toolCalls: [{ error: 'down' }] },
    });
  });

  it('fails, rather than tell the model, when a sealed test has no mock for a tool', async () => {
    const fetch = { id: 'fetch', type: 'http-request', config: { url: 'https://example.com' } };
    const result = await run(team([agent(), fetch], 'fetch>agent'), { mocks: { agent: calls(['fetch']) } });
    expect(result.error).toContain('agent failed: fetch: not mocked');
  });

  it('lets a tool read what the agent can, and the item of the loop around it', async () => {
    const echo = { id: 'echo', type: 'set-fields', config: { fields: { all: '{{t.who}} {{item}} {{data.n}}' } } };
    const nodes = [
      { id: 'each', type: 'loop-start', config: { items: ['a', 'b'] } },
      agent(),
      { id: 'end', type: 'loop-end', config: { start: 'each' } },
      echo,
    ];
    const turn = [calls(['echo', { n: 1 }]), { reply: 'done' }];
    const { output } = await run(team(nodes, 'echo>agent', 't>each>agent>end'), {
      input: { who: 'Ada' },
      mocks: { agent: [...turn, ...turn] },
    });
    expect(output.results.map((each) => each.agent.toolCalls[0].result.all)).toEqual(['Ada a 1', 'Ada b 1']);
  });

  it('runs a sub-workflow as a tool, questions and all', async () => {
    const child = workflowOf([{ id: 'ask', type: 'wait-for-input' }]);
    const document = team([agent(), { id: 'sub', type: 'sub-workflow', config: { workflow: child } }], 'sub>agent');
    const { output } = await run(document, {
      mocks: { agent: [calls(['sub']), { reply: '' }] },
      answers: { 'sub/ask': 42 },
    });
    expect(output.toolCalls[0].result).toBe(42);
  });

  it('goes on from the call that failed when it is retried, and repeats no tool', async () => {
    const document = team([agent('agent', {}, { retry: { attempts: 2 } }), doubler()], 'double>agent');
    const mocks = { agent: [calls(['double', { n: 1 }]), { error: 'overloaded' }, { reply: 'two' }] };
    const { output, spans } = await run(document, { mocks });
    expect(output).toMatchObject({ response: 'two', steps: 2 });
    expect(spans.slice(4).map(({ span_type, status }) => `${span_type} ${status}`)).toEqual([
      'LLM completed',
      'TOOL completed',
      'LLM failed',
      'LLM completed',
    ]);
  });

  it('holds all its steps together to its time limit', async () => {
    const document = team([agent('agent', {}, { timeoutSeconds: 5 }), doubler()], 'double>agent');
    const result = await run(document, { mocks: { agent: { ...calls(['double', { n: 1 }]), delayMs: 2_000 } } });
    expect(result.error).toBe('agent failed: timed out after 5 s');
    expect(result.spans.filter(({ span_type }) => span_type === 'LLM').map(({ status }) => status)).toEqual([
      'completed',
      'completed',
      'cancelled',
    ]);
  });

  it('can be mocked whole', async () => {
    const result = await run(withDoubler(), { mocks: { agent: { output: { response: 'hi' } } } });
    expect(treeOf(result.spans)).toEqual(['WORKFLOW Test', '  NODE t', '  NODE agent']);
  });

  it('says which connection is missing instead of answering', async () => {
    expect(await run(withDoubler())).toMatchObject({ status: 'failed', error: 'no connection is named "remote"' });
  });
});

describe('limits', () => {
  const costing = (usage) => ({ agent: { reply: { ...calls(['double', { n: 1 }]).reply, usage } } });

  it.each([
    [{ maxSteps: 3 }, spent(0), 'reached maxSteps (3)', 3],
    [{ maxCost: 0.25 }, spent(0.1), 'reached maxCost ($0.25) without an answer, having spent $0.3', 3],
    [{ maxCost: 0.25 }, spent(null), 'the cost of a call is unknown', 1],
  ])('%j stops a model that goes on calling tools', async (config, usage, error, modelCalls) => {
    const result = await run(withDoubler(config), { mocks: costing(usage) });
    expect(result.error).toContain(error);
    expect(promptsOf(result)).toHaveLength(modelCalls);
  });
});

describe('a tool that needs approval', () => {
  const guarded = withDoubler({}, { approval: true });
  const mocks = { agent: [calls(['double', { n: 1 }]), calls(['double', { n: 2 }]), { reply: 'done' }] };

  it('runs only for the calls that a person approves', async () => {
    const answers = { double: [{ approved: false, comment: 'too much' }, { approved: true }] };
    const { output } = await run(guarded, { mocks, answers });
    expect(output.toolCalls).toMatchObject([{ error: 'rejected: too much' }, { result: { n: 4 } }]);
  });

  it('waits for the answer even if the tool is mocked', async () => {
    const result = await run(guarded, { mocks: { ...mocks, double: { output: 1 } }, timeoutSeconds: 0.2 });
    expect(result.error).toContain('waiting for an answer at double');
  });
});

describe('a supervisor', () => {
  const nodes = [
    { id: 'boss', type: 'supervisor-agent', config: { ...MODEL, task: 'sum' } },
    { id: 'maths', type: 'react-agent', description: 'Does sums', config: MODEL },
    doubler(),
  ];
  const document = team(nodes, 'maths>boss.team double>maths');
  const mocksWith = (cost) => ({
    boss: [
      { reply: { ...calls(['maths', { task: 'double 2' }]).reply, usage: spent(0.1) } },
      { reply: { text: '4', usage: spent(0.2) } },
    ],
    maths: [calls(['double', { n: 2 }]), { reply: { text: 'it is 4', usage: spent(cost, 100) } }],
  });

  it('gives a member its task, hears its answer, and adds up what all of them spent', async () => {
    const result = await run(document, { mocks: mocksWith(0.4) });
    expect(promptsOf(result)[1]).toEqual([{ role: 'user', content: 'double 2' }]);
    expect(promptsOf(result)[3].at(-1).content).toBe('it is 4');
    expect(result).toMatchObject({ tokens: { input: 120, output: 3 }, cost: 0.7, output: { usage: { cost: 0.7 } } });
    expect(result.spans.find(({ name }) => name === 'maths').metadata.usage).toEqual(spent(0.4, 100));
  });

  it('has no total when a part of it is unknown', async () => {
    expect(await run(document, { mocks: mocksWith(null) })).toMatchObject({ tokens: { input: 120 }, cost: null });
  });
});

describe('MCP tools', () => {
  const server = (id, more) => ({ id, type: 'mcp-tools', config: { connection: 'tools' }, ...more });

  it('are mocked one by one, and told apart where two servers share a name', async () => {
    const mocks = {
      agent: [calls(['find'], ['b_find'], ['files_read']), { reply: '' }],
      'a/find': { output: 'from a' },
      'b/find': { output: 'from b' },
      'b/files.read': { error: 'no such file' },
    };
    const { output } = await run(team([agent(), server('a'), server('b')], 'a>agent b>agent'), { mocks });
    expect(output.toolCalls.map(({ result, error }) => result ?? error)).toEqual(['from a', 'from b', 'no such file']);
  });

  it('need approval only where the node says', async () => {
    const document = team([agent(), server('a', { tool: { approval: { only: ['erase'] } } })], 'a>agent');
    const mocks = {
      agent: [calls(['find'], ['erase']), { reply: '' }],
      'a/find': { output: 1 },
      'a/erase': { output: 2 },
    };
    const { output } = await run(document, { mocks, answers: { a: { approved: false } } });
    expect(output.toolCalls).toMatchObject([{ result: 1 }, { error: 'rejected' }]);
  });

  it('fail the agent if they cannot be listed, unless the node may fail', async () => {
    const mocks = { agent: { reply: 'alone' }, a: { error: 'refused' } };
    expect((await run(team([agent(), server('a')], 'a>agent'), { mocks })).error).toBe('agent failed: a: refused');
    const lenient = team([agent(), server('a', { continueOnError: true })], 'a>agent');
    expect((await run(lenient, { mocks })).output.response).toBe('alone');
  });
});

describe('validation', () => {
  const boss = (id) => ({ id, type: 'supervisor-agent', config: MODEL });
  const memory = (id) => ({ id, type: 'memory' });
  const reading = (path) => ({ id: 'x', type: 'set-fields', config: { fields: { a: `{{${path}}}` } } });

  it.each([
    ['an agent without a model', team([agent('agent', { model: undefined })], ''), 'invalid_config', 'config.model'],
    ['a team without members', team([boss('boss')], ''), 'invalid_config', 'its team has no members'],
    ['a tool attached to nothing', team([agent(), doubler()], ''), 'unconnected', 'attached to nothing'],
    [
      'a tool that is also a step',
      team([agent(), doubler()], 'double>agent', 't>agent t>double'),
      'unknown_port',
      'takes no edge',
    ],
    [
      'an unknown connector',
      team([agent(), doubler()], 'double>agent.tool'),
      'unknown_port',
      'use one of tools, memory',
    ],
    [
      'a node that is no memory',
      team([agent(), doubler()], 'double>agent.memory'),
      'unknown_port',
      'cannot be attached',
    ],
    [
      'two memories',
      team([agent(), memory('a'), memory('b')], 'a>agent.memory b>agent.memory'),
      'invalid_config',
      'at most 1',
    ],
    [
      'two tools of one name',
      team([agent(), doubler(), doubler('b', { name: 'double' })], 'double>agent b>agent'),
      'invalid_config',
      'named "double"',
    ],
    [
      'teams inside each other',
      team([boss('a'), boss('b'), boss('c')], 'b>a.team c>b.team b>c.team'),
      'cycle',
      'attached to each other',
    ],
    [
      'a tool that reads its own agent',
      team([agent(), reading('agent.response')], 'x>agent'),
      'unresolved_reference',
      'not upstream',
    ],
    [
      'a question that reads nothing',
      withDoubler({}, { approval: { message: '{{nope}}' } }),
      'unresolved_reference',
      'tool.approval.message',
    ],
  ])('reports %s', (_, document, code, text) => {
    expect(errorsOf(JSON.parse(JSON.stringify(document)))).toMatchObject([
      { code, message: expect.stringContaining(text) },
    ]);
  });
});
