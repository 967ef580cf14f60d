import { reachableSteps, type Mock, type NodeCatalog, type Program, type Script, type Step } from '@greenroom/engine';
import { own, parseShape, shapeIssues, type Json, type Location, type WorkflowNode } from '@greenroom/workflow';
import type { z } from 'zod';
import { failureAt, type Failure } from '../records/test-run.js';
import { listed } from '../verdict/listed.js';
import { mocksAt } from '../verdict/mocks.js';
import { callersOf, findCallee, findStep } from './find-step.js';

/** Mocks, answers and state that could never be used. A case that had one would not test what it seems to. */
export function scriptFaults(script: Script, program: Program, catalog: NodeCatalog): Failure[] {
  const { mocks = {}, answers = {}, state = {} } = script;
  const nodeOf = (name: string): WorkflowNode | undefined => (findStep(program, name) as Partial<Step>).node;
  const behindMock = (names: readonly string[]): string | undefined => {
    const mocked = names.find((name) => own(mocks, name) && !catalog.get(nodeOf(name)?.type ?? '')?.hasParts);
    return mocked && `it is never used, because "${mocked}" is mocked`;
  };
  const at = (location: Location, fault: string | undefined): Failure[] =>
    fault === undefined ? [] : [failureAt(location, `${location.join('.')}: ${fault}`)];
  return [
    ...Object.entries(mocks).flatMap(([name, given]) => [
      ...at(['mocks', name], mockFault(name, [given].flat(), program, catalog) ?? behindMock(callersOf(name))),
      ...replyFaults(name, given, program, catalog),
    ]),
    ...Object.entries(answers).flatMap(([name, given]) => {
      // A call of a tool is approved before the tool, or its mock, gets it.
      const hiders = nodeOf(name)?.tool?.approval ? callersOf(name) : [...callersOf(name), name];
      return at(['answers', name], answerFault(name, program, catalog) ?? emptiness(given) ?? behindMock(hiders));
    }),
    ...Object.keys(state).flatMap((name) => at(['state', name], storeFault(name, program, catalog))),
  ];
}

/** Why the node cannot be given an answer, if it cannot. */
export function answerFault(name: string, program: Program, catalog: NodeCatalog): string | undefined {
  const step = findStep(program, name);
  if ('fault' in step) return step.fault;
  const { type, tool } = step.node;
  return catalog.get(type)?.answered !== undefined || tool?.approval
    ? undefined
    : `a node of type ${type} asks for no answer`;
}

function mockFault(name: string, mocks: readonly Mock[], program: Program, catalog: NodeCatalog): string | undefined {
  const step = findCallee(program, name, catalog);
  if ('fault' in step) return step.fault;
  const { role, node } = step;
  if (role === 'trigger') return 'a trigger cannot be mocked; its output is inputData, or the input of a sub-workflow';
  if (mocks.some((mock) => 'response' in mock) && !catalog.get(node.type)?.usesHttp) {
    return `a node of type ${node.type} makes no HTTP request, so mock its {output} or {error}`;
  }
  if (mocks.some((mock) => 'reply' in mock) && !catalog.get(node.type)?.replySchema) {
    return `a node of type ${node.type} takes no {reply}, so mock its {output} or {error}`;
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

function replyFaults(name: string, given: Mock | Mock[], program: Program, catalog: NodeCatalog): Failure[] {
  // A part's reply can be any value.
  const step = findStep(program, name);
  const schema = 'node' in step ? catalog.get(step.node.type)?.replySchema : undefined;
  return mocksAt(name, given)
    .flatMap(({ mock, location }) =>
      schema && 'reply' in mock ? shapeIssues(parseShape(schema, mock.reply).error, [...location, 'reply']) : [],
    )
    .map(({ location, message }) => failureAt(location, message));
}

/** A store is named `store`, `child/store` or `store@session`. */
function storeFault(name: string, program: Program, catalog: NodeCatalog): string | undefined {
  const stores = reachableSteps(program).flatMap(({ id, node: { type, config } }) => {
    const definition = catalog.get(type);
    if (!definition?.keeps) return [];
    const { shape } = definition.config as z.ZodObject<{ store: z.ZodType<string | undefined> }>;
    return shape.store.safeParse(config?.store).data ?? id;
  });
  if (stores.includes(name.split('@')[0]?.split('/').at(-1) ?? '')) return undefined;
  return `no node keeps a store by that name; the workflow has ${listed([...new Set(stores)])}`;
}

function emptiness(answers: Json): string | undefined {
  return Array.isArray(answers) && answers.length === 0 ? 'the list is empty; an empty array is [[]]' : undefined;
}
