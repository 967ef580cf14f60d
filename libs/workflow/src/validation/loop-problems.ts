import { ERROR_PORT } from '../document/workflow.js';
import { loopBetween, type Loop } from '../graph/loops.js';
import { nodeProblem, type Draft, type DraftNode } from './draft.js';
import { problem, type Problem } from './problem.js';

export function findLoops(draft: Draft): { loops: Loop[]; problems: Problem[] } {
  const nodes = [...draft.byId.values()];
  const problems: Problem[] = [];
  const ends = new Map<string, DraftNode>();

  for (const end of nodes.filter(({ type }) => type?.role === 'loop-end')) {
    const start = end.config?.start;
    const fault = typeof start === 'string' ? pairingFault(draft, start, end.id, ends.get(start)?.id) : undefined;
    if (fault) problems.push(nodeProblem('unpaired_loop', end, fault, ['config', 'start']));
    else if (typeof start === 'string') ends.set(start, end);
  }
  for (const start of nodes.filter(({ id, type }) => type?.role === 'loop-start' && !ends.has(id))) {
    problems.push(nodeProblem('unpaired_loop', start, `no loop-end follows it with "start: ${start.id}"`));
  }
  if (!draft.acyclic) return { loops: [], problems };

  const loops = [...ends].map(([start, end]) => loopBetween(draft.graph, start, end.id));
  return { loops, problems: [...problems, ...loops.flatMap((loop) => escapes(loop, loops, draft))] };
}

function pairingFault({ byId, graph, acyclic }: Draft, start: string, end: string, rival?: string): string | undefined {
  if (byId.get(start)?.type?.role !== 'loop-start') return `"${start}" is not a loop-start`;
  if (rival !== undefined) return `${rival} already ends the loop ${start}`;
  return acyclic && !graph.isUpstream(start, end) ? `no path leads to it from its loop-start, ${start}` : undefined;
}

function escapes({ start, end, body }: Loop, loops: readonly Loop[], { edges, byId }: Draft): Problem[] {
  const crossings = edges.flatMap(({ from, to, port, location }) => {
    const leaves = body.has(from) || (from === start && port !== ERROR_PORT);
    const arrives = body.has(to) || to === end;
    if (leaves === arrives || !byId.has(from) || !byId.has(to)) return [];
    const fault = leaves
      ? `leaves the loop ${start} other than through ${end}`
      : `enters the loop ${start} from outside`;
    return [problem('loop_escape', `the edge ${from} → ${to} ${fault}`, location, leaves ? from : to)];
  });
  const overlaps = loops
    .filter((other) => body.has(other.start) && !body.has(other.end))
    .map((other) => {
      const message = `the loop ${other.start} starts inside the loop ${start}, but ends outside it`;
      return problem('loop_escape', message, byId.get(other.end)?.location ?? [], other.start);
    });
  return [...crossings, ...overlaps];
}
