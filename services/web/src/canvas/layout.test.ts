import fc from 'fast-check';
import { CARD, cardsOf } from './cards';
import { drawable } from './document';
import { autoLayout, positionsOf } from './layout';

const cardsIn = (workflow, outlines = new Map()) => cardsOf(workflow, new Map(), outlines);
const nodesOf = (...ids) => ids.map((id) => ({ id, type: 'step' }));

it('places every node of any graph, cycles and attachments included, and none on another', () => {
  const id = fc.constantFrom('a', 'b', 'c', 'd', 'e', 'constructor', '__proto__');
  const edge = fc.oneof(
    fc.record({ from: id, to: id, port: fc.constantFrom(undefined, 'x', 'y') }),
    fc.record({ from: id, to: id, connector: fc.constant('tools') }),
  );
  fc.assert(
    fc.property(fc.array(edge, { maxLength: 12 }), (edges) => {
      const cards = cardsIn({ nodes: nodesOf('a', 'b', 'c', 'd', 'constructor', '__proto__'), edges });
      const positions = autoLayout(cards, edges);
      const boxes = cards.map(({ node, height }) => ({ ...positions.get(node.id), height }));
      expect(boxes.every(({ x, y }) => Number.isFinite(x + y))).toBe(true);
      const overlap = (p, q) =>
        p !== q && Math.abs(p.x - q.x) < CARD.width && p.y < q.y + q.height && q.y < p.y + p.height;
      expect(boxes.filter((p) => boxes.some((q) => overlap(p, q)))).toEqual([]);
    }),
    { seed: 1, numRuns: 200 },
  );
});

it('puts branches in the order of their ports', () => {
  const edges = ['z', 'x', 'y'].map((port) => ({ from: 'a', port, to: port }));
  const positions = autoLayout(
    cardsIn({ nodes: nodesOf('a', 'y', 'z', 'x'), edges }, new Map([['a', { ports: ['x', 'y', 'z'] }]])),
    edges,
  );
  expect(['z', 'y', 'x'].sort((p, q) => positions.get(p).y - positions.get(q).y)).toEqual(['x', 'y', 'z']);
});

it('lays out the longest chain that a workflow may be', () => {
  const nodes = nodesOf(...Array.from({ length: 2_000 }, (_, at) => `n${at}`));
  const edges = nodes.slice(1).map(({ id }, at) => ({ from: `n${at}`, to: id }));
  expect(new Set([...autoLayout(cardsIn({ nodes, edges }), edges).values()].map(({ x }) => x)).size).toBe(2_000);
});

it('keeps given positions, and puts the other nodes below them', () => {
  const positions = positionsOf(
    cardsIn({ nodes: [{ id: 'a', type: 'step', position: [5, 300] }, ...nodesOf('b')] }),
    [],
  );
  expect(positions.get('a')).toEqual({ x: 5, y: 300 });
  expect(positions.get('b').y).toBeGreaterThan(300 + CARD.header);
});

it.each([[[null]], [nodesOf('a', 'a')], [[{ id: 'a', type: 'step', label: {} }]]])(
  'does not draw the nodes %j',
  (nodes) => {
    expect(drawable({ name: 'w', nodes })).toBeUndefined();
  },
);
