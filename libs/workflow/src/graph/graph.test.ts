import fc from 'fast-check';
import { SEED } from '../../test/arbitraries.js';
import { Graph } from './graph.js';

const ids = Array.from({ length: 40 }, (_, n) => `n${n}`);
const edges = fc.array(fc.record({ from: fc.constantFrom(...ids), to: fc.constantFrom(...ids) }), {
  maxLength: 70,
  size: 'max',
});

test('without cycles, a node is upstream of just those that it leads to, and comes before them', () => {
  const property = fc.property(edges, (all) => {
    const graph = new Graph(
      ids,
      all.filter(({ from, to }) => from > to),
    );
    return ids.every((id) => {
      const reached = graph.reachableFrom(graph.edgesFrom(id).map(({ to }) => to));
      const later = graph.order.slice(graph.order.indexOf(id) + 1);
      return ids.every(
        (to) => graph.isUpstream(id, to) === reached.has(to) && (!reached.has(to) || later.includes(to)),
      );
    });
  });
  fc.assert(property, { ...SEED, numRuns: 50 });
});

test('cycles are real, share no node, and are found whenever there is one', () => {
  const property = fc.property(edges, (all) => {
    const graph = new Graph(ids, all);
    const cycles = graph.cycles();
    expect(cycles.length > 0).toBe(graph.order.length < ids.length);
    expect(new Set(cycles.flat()).size).toBe(cycles.flat().length);
    for (const cycle of cycles) cycle.forEach((to, at) => expect(all).toContainEqual({ from: cycle.at(at - 1), to }));
  });
  fc.assert(property, SEED);
});
