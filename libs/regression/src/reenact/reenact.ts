import { hasEnded, type Secrets } from '@greenroom/engine';
import type { PreparedCase } from '@greenroom/scoring';
import { encode, preview } from '@greenroom/workflow';
import { compareRuns } from '../compare/compare-runs.js';
import { explain } from '../compare/explain.js';
import type { EndedRun, PastRun } from '../visits/run.js';
import { byTask, visitsOf, type Visit } from '../visits/visits.js';
import { Cast, type StandIns } from './cast.js';
import { hasRivalExits, isFatal, racersIn } from './races.js';
import { Unrecordable, type Stage } from './stage.js';
import { stateBefore } from './state-before.js';
import { culpritOf, drifted, driftNotes, mockable, takesCourse } from './strays.js';

const MAX_REHEARSALS = 12;

/** A sealed run that takes the course of a past one, on the same workflow. */
export interface Reenactment {
  readonly start: PreparedCase & { readonly script: StandIns };
  readonly run: EndedRun;
  /** Where it is not the past run over again. */
  readonly notes: string[];
}

/**
 * Rehearses a run with its effects mocked, and mocks one node more each time that it takes another course.
 * `secrets` are those that were masked in `past`. Throws Unrecordable.
 */
export async function reenact(past: PastRun, { catalog, rehearse }: Stage, secrets?: Secrets): Promise<Reenactment> {
  refuseUnfit(past);
  const { execution, program } = past;
  const visits = visitsOf(past, catalog);
  const steps = visits.filter(isStep);
  const isRace = racersIn(visits, program).size > 0;
  const cast = new Cast(visits, program, catalog, isRace || hasRivalExits(visits));
  const notes: string[] = [];
  let standIns = cast.standIns();

  for (let round = 1; ; round += 1) {
    const start = {
      trigger: execution.trigger,
      input: execution.triggerInputs,
      script: { ...settingOf(past), ...standIns },
    };
    const run = { ...(await rehearse(start)), program };
    const played = visitsOf(run, catalog);
    const again = byTask(played);
    const strays = steps.filter((visit) => !takesCourse(visit, again.get(visit.task)));
    const drifts = visits.filter(
      (visit) => drifted(visit, again.get(visit.task), secrets) && !cast.isMocked(visit.nodeId),
    );
    const done = (...more: string[]): Reenactment => ({
      start,
      run,
      notes: [...notes, ...more, ...driftNotes(drifts)],
    });
    const endsAlike = run.execution.status === execution.status;
    if (endsAlike && strays.length === 0 && played.filter(isStep).length === steps.length) return done();

    const culprit = culpritOf(visits, drifts, strays) ?? (isRace ? undefined : mockable(strays, again));
    const isNew = culprit !== undefined && !cast.isMocked(culprit.nodeId);
    if (isNew) {
      cast.mock(culprit.nodeId);
      notes.push(`${culprit.nodeId} is mocked, because running it again sends the run another way.`);
    }
    const next = cast.standIns(isNew ? undefined : played);
    if (round < MAX_REHEARSALS && (isNew || (isRace && encode(next) !== encode(standIns)))) standIns = next;
    else if (isRace && endsAlike && (visits.some(isFatal) || run.execution.error === execution.error))
      return done(raceNote(execution.error, run.execution.error));
    else
      throw new Unrecordable(
        `it does not happen again with its effects mocked: ${whereItParts(past, run, strays, catalog)}`,
      );
  }
}

/** An agent's briefings are not: one whose first mock is an error fails before it gets any. */
function isStep({ span }: Visit): boolean {
  return span?.metadata.calledBy === undefined || span.metadata.tool !== undefined;
}

function refuseUnfit({ execution: { status }, spans, isPart }: PastRun): void {
  if (!hasEnded(status)) throw new Unrecordable(`it is still ${status}`);
  if (status === 'cancelled') throw new Unrecordable('it was cancelled, which a test cannot do again');
  if (isPart) throw new Unrecordable('it ran only a part of its workflow');
  if (spans.length === 0) throw new Unrecordable('it has no trace');
  const unmocked = spans.find(({ metadata }) => metadata.notMocked);
  if (unmocked) throw new Unrecordable(`it is a test run in which ${unmocked.node_id ?? ''} was not mocked`);
}

/** What a run takes from its surroundings, fixed. */
function settingOf({
  execution: { id, kind, startedAt, createdAt },
  script = {},
  spans,
}: PastRun): PreparedCase['script'] {
  const { now = startedAt ?? createdAt, seed = 1, run = { id, kind } } = script;
  const state = stateBefore(spans);
  return { live: false, now, seed, run, ...(state && { state }) };
}

function raceNote(error: string | null, rehearsed: string | null): string {
  const note =
    'A failure stopped other branches or items. With mocks they get to another point, which is expected instead.';
  return error === rehearsed ? note : `${note} The run's own error was ${preview(error)}.`;
}

function whereItParts(past: PastRun, run: EndedRun, [stray]: readonly Visit[], catalog: Stage['catalog']): string {
  const { nodes, ending } = compareRuns(past, run, catalog);
  const node = nodes.find(({ task }) => task === stray?.task && stray.status !== 'cancelled');
  const differences = (node?.differences ?? ending).filter(({ aspect }) => aspect !== 'request' && aspect !== 'output');
  return `${node?.task ?? 'the run'} differs (${differences.map(explain).join('; ')})`;
}
