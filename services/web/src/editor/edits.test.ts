import { connected, copied, pasted, removed, renamed } from './edits';

const catalog = new Map([
  ['function', { verbatim: ['code'] }],
  ['loop-end', { verbatim: ['start'] }],
  ['sql', { verbatim: ['query'] }],
]);
const renaming = (node, from, to) =>
  renamed({ nodes: [{ id: 'x', ...node }] }, new Map([[from, to]]), catalog).nodes[0];

describe('renaming a node', () => {
  it.each([
    ['{{add.n}} add', '{{sum.n}} add'],
    ['{{add}}', '{{sum}}'],
    ['{{add add.n (add 1 add)}}', '{{add sum.n (add 1 sum)}}'],
    ['{{data.add}} {{add-on.n}} {{default x "add"}}', '{{data.add}} {{add-on.n}} {{default x "add"}}'],
    ['{{#if add}}{{../add.n}}{{/if}}', '{{#if sum}}{{../sum.n}}{{/if}}'],
  ])('turns %s into %s', (before, text) => {
    expect(renaming({ type: 'exit', config: { output: [before] } }, 'add', 'sum').config.output).toEqual([text]);
  });

  it('reaches mappings, checks, code and the end of a loop, and leaves a query alone', () => {
    const inputs = { p: 'a.n', q: { path: '$.nodes.a.n', default: 'a' }, r: 'ab.n' };
    expect(renaming({ inputs }, 'a', 'b').inputs).toEqual({
      p: 'b.n',
      q: { path: '$.nodes.b.n', default: 'a' },
      r: 'ab.n',
    });
    expect(
      renaming({ config: { when: { not: { path: 'a.n', operator: 'exists' } }, path: 'a' } }, 'a', 'b').config,
    ).toEqual({ when: { not: { path: 'b.n', operator: 'exists' } }, path: 'a' });
    expect(renaming({ type: 'function', config: { code: 'context.a.n + context.ab' } }, 'a', 'b-2').config.code).toBe(
      "context['b-2'].n + context.ab",
    );
    expect(renaming({ type: 'loop-end', config: { start: 'a' } }, 'a', 'b').config.start).toBe('b');
    expect(renaming({ type: 'sql', config: { query: "select '{{a}}'" } }, 'a', 'b').config.query).toBe(
      "select '{{a}}'",
    );
  });
});

describe('the graph', () => {
  const workflow = {
    name: 'w',
    nodes: [
      { id: 't', type: 'manual' },
      { id: 'a', type: 'conditional', position: [10, 10] },
      { id: 'a2', type: 'exit', position: { x: 60, y: 30 }, config: { output: '{{a}} {{t}}' } },
    ],
    edges: [
      { from: 't', to: 'a' },
      { from: 'a', port: true, to: 'a2' },
    ],
  };

  it('pastes copies under free ids, which refer to each other and keep their arrangement', () => {
    const { workflow: next, ids } = pasted(workflow, copied(workflow, ['a', 'a2']), { x: 0, y: 100 }, catalog);
    expect(ids).toEqual(['a3', 'a4']);
    expect(next.nodes.at(-1)).toMatchObject({ position: { x: 50, y: 120 }, config: { output: '{{a3}} {{t}}' } });
    expect(next.edges.slice(2)).toEqual([{ from: 'a3', port: true, to: 'a4' }]);
  });

  it('takes a bare true and the word as one port', () => {
    expect(connected(workflow, { from: 'a', port: 'true', to: 'a2' })).toBe(workflow);
  });

  it("removes a node's edges with it", () => expect(removed(workflow, ['a']).edges).toEqual([]));
});
