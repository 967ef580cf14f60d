import type { Mock, NodeCatalog, Program } from '@greenroom/engine';
import type { Json } from '@greenroom/workflow';
import { itemOrder } from '../visits/tasks.js';
import { byNode, byTask, type Visit } from '../visits/visits.js';
import { callingNodes } from './calling-nodes.js';
import { answerOf, NO_REPLY, repliesOf } from './replies.js';

export interface StandIns {
  readonly mocks: Record<string, Mock[]>;
  readonly answers: Record<string, Json[]>;
}

/** Decides which nodes of a past run are stood in for, and with what. All others run their own logic. */
export class Cast {
  private readonly mocked = new Set<string>();
  private readonly answered = new Map<string, Json>();
  private readonly tasks: ReadonlyMap<string, Visit>;
  private readonly nodes: ReadonlyMap<string, Visit[]>;

  constructor(
    visits: readonly Visit[],
    program: Program,
    private readonly catalog: NodeCatalog,
    private readonly paced: boolean,
  ) {
    this.tasks = byTask(visits);
    this.nodes = byNode(visits);
    for (const [name, group] of this.nodes) if (!this.plays(group)) this.mocked.add(name);
    // A rehearsal can get further than the run did.
    for (const name of callingNodes(program, catalog).keys()) if (!this.nodes.has(name)) this.mocked.add(name);
  }

  isMocked(name: string): boolean {
    return this.mocked.has(name);
  }

  mock(name: string): void {
    this.mocked.add(name);
  }

  /** Lists are used by position. After a `rehearsal` that made other calls than the run, they are lined up with those. */
  standIns(rehearsal: readonly Visit[] = []): StandIns {
    const rehearsed = byNode(rehearsal);
    const inOrder = (name: string): Visit[] =>
      (rehearsed.get(name) ?? this.nodes.get(name) ?? []).toSorted((a, b) => itemOrder(a.task, b.task));
    const mocks = [...new Set([...this.nodes.keys(), ...this.mocked])]
      .filter((name) => this.mocked.has(name))
      .map((name) => {
        const replies = inOrder(name).flatMap((visit) => {
          const count = rehearsed.has(name) ? (visit.span?.metadata.mockCalls?.length ?? 0) : this.callsOf(visit);
          return this.repliesFor(visit.task, count);
        });
        return [name, replies.length > 0 ? replies : [NO_REPLY]] as const;
      });
    const answers = [...this.nodes.keys()]
      .filter((name) => !this.mocked.has(name))
      .map(
        (name) =>
          [
            name,
            inOrder(name)
              .map(({ task }) => this.answered.get(task))
              .filter((answer) => answer !== undefined),
          ] as const,
      )
      .filter(([, said]) => said.length > 0);
    return { mocks: Object.fromEntries(mocks), answers: Object.fromEntries(answers) };
  }

  /** Whether a node can run as it did. Notes the answers that it needs for that. */
  private plays(visits: readonly Visit[]): boolean {
    const node = this.catalog.get(visits[0]?.step?.node.type ?? '');
    // A link holds the id of its execution, which no other run can have.
    if (node?.effect === 'outside' || node?.type === 'approval-link') return false;
    if (visits.some(({ span }) => span?.metadata.mocked ?? span?.metadata.pinned)) return false;
    if (!node?.answered) return true;

    for (const visit of visits) {
      const answer = answerOf(visit, node);
      if (answer !== undefined) this.answered.set(visit.task, answer);
    }
    // A question that nobody answered expires again by itself. A list of answers has no way to leave one out.
    const isAnswered = ({ task }: Visit): boolean => this.answered.has(task);
    return visits.every(isAnswered) || visits.every((visit) => visit.status === 'failed' && !isAnswered(visit));
  }

  /** A node makes no call if it is cancelled before it begins, or its config cannot be rendered. */
  private callsOf({ step, span, attempts }: Visit): number {
    const { realCalls, pinned, mockCalls } = span?.metadata ?? {};
    const isOutside = this.catalog.get(step?.node.type ?? '')?.effect === 'outside';
    return mockCalls?.length ?? (!isOutside || realCalls || pinned ? attempts : 0);
  }

  private repliesFor(task: string, count: number): Mock[] {
    const original = this.tasks.get(task);
    const replies = original ? repliesOf(original, this.paced) : [];
    return Array.from({ length: count }, (_, at) => replies[at] ?? NO_REPLY);
  }
}
