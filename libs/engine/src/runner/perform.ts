import { unfitValue, type Json, type JsonObject } from '@greenroom/workflow';
import type { Evidence, Question } from '../machine/entry.js';
import { endingOf } from '../machine/report.js';
import { dataOf, scopeFor } from '../machine/scope.js';
import { nodeNameOf, type RunState, type Task } from '../machine/state.js';
import type { Tracer } from '../trace/tracer.js';
import { Call, type Attempt } from './attempt.js';
import { resolveNode } from './config.js';
import type { Links } from './links.js';
import { needOf, type Manifest } from './manifest.js';
import { NodeError, type NodeCall, type NodeCatalog, type NodeDefinition, type Outcome } from './node-definition.js';
import { andThen, playMock, type Result, type Understudy } from './play-mock.js';
import type { Io } from './ports.js';
import type { Repeats } from './repeats.js';
import type { Secrets } from './secrets.js';
import type { StandIns } from './stand-ins.js';
import type { Timers } from './timers.js';

/** What performing a node needs from its runner. */
export interface Stage {
  readonly run: RunState;
  readonly catalog: NodeCatalog;
  readonly io: Io;
  readonly timers: Timers;
  readonly standIns: StandIns | undefined;
  readonly manifest: Manifest;
  readonly repeats: Repeats;
  readonly links: Links;
  readonly tracer: Tracer;
  /** Resolves after that long on the run's clock. The attempt is not at work meanwhile, so virtual time can pass. */
  sleep(attempt: Attempt, ms: number): Promise<void>;
  /** Resolves once the journal durably says that the attempt's effect is about to start. */
  announceEffect(attempt: Attempt, outside: boolean): Promise<void>;
}

export function definitionOf({ step }: Task, catalog: NodeCatalog): NodeDefinition {
  const definition = catalog.get(step.node.type);
  if (!definition) throw new Error(`"${step.node.type}" is not a node type`);
  return definition;
}

/** Runs a node, or what a test has put in its place. Synchronous where the node is. Throws or rejects to fail. */
export function perform(attempt: Attempt, stage: Stage): Result {
  const { task } = attempt;
  const { run, timers, standIns, manifest, links, tracer } = stage;
  if (task.child) {
    const { status, error, output } = endingOf(task.child);
    if (status === 'failed') throw new NodeError(error ?? 'the sub-workflow failed');
    return { output };
  }

  stage.repeats.refuseSecondStart(task);
  const definition = definitionOf(task, stage.catalog);
  const name = nodeNameOf(task.key);
  const pin = standIns?.arePins ? standIns.nextMock(name) : undefined;
  if (pin) attempt.evidence.pinned = true;
  // A pin stands for the node whole, even while what the node refers to is missing.
  if (pin && 'output' in pin && !definition.ports) return { output: pin.output };

  const resolved = resolveNode(task.step, definition, scopeFor(run, task), attempt.evidence);
  const invoke: Understudy['invoke'] = (changes) => {
    if (!definition.run) throw new Error(`${definition.type} cannot be run`);
    const setting = {
      runId: run.identity.id,
      now: timers.now,
      virtualTime: timers.isVirtual,
      seed: standIns?.seedFor(task),
      io: stage.io,
      links,
      tracer,
      ...changes,
    };
    const { secrets } = setting;
    const call = new Call(
      attempt,
      secrets ? { ...resolved, config: links.signedIn(resolved.config, secrets) } : resolved,
      setting,
    );
    return secrets ? andThen(definition.run(call), (outcome) => masked(outcome, secrets, call)) : definition.run(call);
  };

  const begun = pin ?? standIns?.takeInterrupted(task.key);
  const mock = begun ?? standIns?.nextMock(name);
  if (mock) {
    if (!begun)
      Object.assign(attempt.evidence, { mocked: true, request: requestOf(task, definition, attempt.evidence) });
    return playMock(mock, { attempt, definition, io: stage.io, invoke, sleep: (ms) => stage.sleep(attempt, ms) });
  }
  if (definition.effect === 'outside' && standIns?.mayReachOutside(name) === false) {
    attempt.evidence.notMocked = true;
    throw new NodeError(`not mocked: add "${name}" to the case's mocks, or to live`, { permanent: true });
  }
  if (definition.effect) {
    const outside = definition.effect === 'outside';
    const need = needOf(task.step, stage.catalog);
    const connection = need && manifest.get(need);
    return stage.announceEffect(attempt, outside).then(() => {
      attempt.signal.throwIfAborted();
      return invoke({ connection, secrets: outside ? manifest.secrets : undefined });
    });
  }
  return standIns ? andThen(invoke(), (outcome) => rehearse(outcome, attempt, stage, standIns)) : invoke();
}

/** The output of a node that asked, given the answer. Throws to fail it. */
export function outputForAnswer(task: Task, answer: Json, catalog: NodeCatalog): Json | undefined {
  return definitionOf(task, catalog).answered?.(answer, dataOf(task));
}

/** All of the config that the node would have run with. */
function requestOf({ step }: Task, definition: NodeDefinition, { rendered }: Evidence): JsonObject {
  const config = { ...step.node.config, ...rendered };
  return definition.withoutCredentials?.(config) ?? config;
}

function masked(outcome: Outcome, secrets: Secrets, call: NodeCall): Outcome {
  // An output that is nested too deep to walk is about to be refused.
  if (secrets.isEmpty || !('output' in outcome) || outcome.output === undefined || unfitValue(outcome.output))
    return outcome;
  const output = secrets.mask(outcome.output);
  if (output !== outcome.output) call.log('warn', 'a secret was masked in the output');
  return { ...outcome, output };
}

/** What a test changes about an unmocked node: it answers the question, or makes the loop take one item at a time. */
function rehearse(outcome: Outcome, attempt: Attempt, stage: Stage, standIns: StandIns): Result {
  const { task } = attempt;
  if ('items' in outcome && standIns.needsItemOrder(task)) return { ...outcome, concurrency: 1 };
  const answer = 'ask' in outcome ? standIns.nextAnswer(nodeNameOf(task.key)) : undefined;
  return 'ask' in outcome && answer !== undefined ? playAnswer(outcome.ask, answer, attempt, stage) : outcome;
}

async function playAnswer(
  question: Question,
  answer: Json,
  attempt: Attempt,
  { io, catalog }: Stage,
): Promise<Outcome> {
  attempt.evidence.scripted = true;
  const fault = await io.checkAnswer(question, answer);
  if (fault !== undefined) throw new NodeError(`the case's answer does not fit: ${fault}`, { permanent: true });
  return { output: outputForAnswer(attempt.task, answer, catalog) };
}
