import type { TestRun } from '../api/types';
import type { Card } from '../canvas/cards';
import { ERROR_PORT } from '../canvas/document';
import type { Mark, Marks } from '../canvas/marks';
import { counted } from '../ui/format';

export interface Coverage {
  readonly marks: Marks;
  readonly nodes: { covered: number; total: number };
  readonly branches: { covered: number; total: number };
}

/** What some test runs reached, on the workflow as it is now. */
export function coverageOf(cards: readonly Card[], reaches: readonly TestRun['covered'][]): Coverage {
  const tests = new Map<string, number>();
  for (const id of reaches.flatMap(({ nodes }) => nodes)) tests.set(id, (tests.get(id) ?? 0) + 1);
  const taken = new Set(reaches.flatMap(({ branches }) => branches));

  const marks = new Map<string, Mark>();
  const [nodes, branches] = [
    { covered: 0, total: 0 },
    { covered: 0, total: 0 },
  ];
  for (const {
    node: { id },
    declared,
    ports: all,
  } of cards) {
    if (declared?.role === 'test') continue;
    const reached = tests.get(id) ?? 0;
    const ports = declared?.branches ? all.filter((port) => port !== ERROR_PORT) : [];
    const missed = ports.filter((port) => !taken.has(`${id}.${port}`));
    nodes.total += 1;
    nodes.covered += Number(reached > 0);
    branches.total += ports.length;
    branches.covered += ports.length - missed.length;
    marks.set(id, {
      status: reached > 0 && missed.length === 0 ? 'covered' : 'uncovered',
      delivered: reached > 0,
      ports: ports.filter((port) => !missed.includes(port)),
      note:
        reached === 0 ? 'no test' : missed.length > 0 ? `no test takes ${missed.join(', ')}` : counted(reached, 'test'),
    });
  }
  return { marks, nodes, branches };
}
