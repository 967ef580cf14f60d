import type { Mock, NodeCatalog, Program, Script } from '@greenroom/engine';
import { own, type Json, type Location } from '@greenroom/workflow';
import { failureAt, type Failure } from '../records/test-run.js';
import { findStep } from './find-step.js';

/** Mocks and answers that could never be used. A case that had one would not test what it seems to. */
export function scriptFaults({ mocks = {}, answers = {} }: Script, program: Program, catalog: NodeCatalog): Failure[] {
  const behindMock = (names: readonly string[]): string | undefined => {
    const mocked = names.find((name) => own(mocks, name) !== undefined);
    return mocked && `it is never used, because "${mocked}" is mocked`;
  };
  const at = (location: Location, fault: string | undefined): Failure[] =>
    fault === undefined ? [] : [failureAt(location, `${location.join('.')}: ${fault}`)];
  return [
    ...Object.entries(mocks).flatMap(([name, given]) =>
      at(['mocks', name], mockFault(name, [given].flat(), program, catalog) ?? behindMock(callersOf(name))),
    ),
    ...Object.entries(answers).flatMap(([name, given]) =>
      at(
        ['answers', name],
        answerFault(name, program, catalog) ?? emptiness(given) ?? behindMock([...callersOf(name), name]),
      ),
    ),
  ];
}

/** Why the node cannot be given an answer, if it cannot. */
export function answerFault(name: string, program: Program, catalog: NodeCatalog): string | undefined {
  const step = findStep(program, name);
  if ('fault' in step) return step.fault;
  const { type } = step.node;
  return catalog.get(type)?.answered !== undefined ? undefined : `a node of type ${type} asks for no answer`;
}

function mockFault(name: string, mocks: readonly Mock[], program: Program, catalog: NodeCatalog): string | undefined {
  const step = findStep(program, name);
  if ('fault' in step) return step.fault;
  const { role, node } = step;
  if (role === 'trigger') return 'a trigger cannot be mocked; its output is inputData, or the input of a sub-workflow';
  if (mocks.some((mock) => 'response' in mock) && !catalog.get(node.type)?.usesHttp) {
    return `a node of type ${node.type} makes no HTTP request, so mock its {output} or {error}`;
  }
  if (role === 'loop-start' && mocks.some((mock) => 'output' in mock)) {
    return 'a loop-start has no output of its own; mock the node that gives its items, or its loop-end';
  }
  if (mocks.some(({ input, exactInput, ignoreFields }) => !input && (exactInput || ignoreFields))) {
    return 'exactInput and ignoreFields need an input to apply to';
  }
  if (mocks.slice(0, -1).some(({ calls = 1 }) => calls > 1)) {
    return 'only the last mock of a list repeats, so no other can get more than one call';
  }
  return undefined;
}

function emptiness(answers: Json): string | undefined {
  return Array.isArray(answers) && answers.length === 0 ? 'the list is empty; an empty array is [[]]' : undefined;
}

/** `a` and `a/b`, for `a/b/c`. */
function callersOf(name: string): string[] {
  return [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index));
}
