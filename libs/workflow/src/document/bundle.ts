import { CEILINGS } from '../limits.js';
import { isObject, type Json } from '../values/json.js';

/** What a name leads to: a position in the bundle, or why there is none. */
export type ChildLink = number | 'unknown' | 'ambiguous';

export interface BundledWorkflow {
  readonly document: Json;
  /** The sub-workflows that it names, those named in its inline workflows included. */
  readonly children: Readonly<Record<string, ChildLink>>;
}

/** A workflow, first, with all that it calls by name. It is plain JSON, and all that a run needs. */
export type Bundle = readonly [BundledWorkflow, ...BundledWorkflow[]];

/** A document and what identifies it where it is kept, such as its file or row. */
export interface WorkflowSource {
  readonly key: string;
  readonly document: Json;
}

/** Follows sub-workflow names from `root`. `find` gives every workflow of that name, as seen from the one that asks. */
export async function bundleWorkflow<Source extends WorkflowSource>(
  root: Source,
  find: (name: string, from: Source) => readonly Source[] | Promise<readonly Source[]>,
): Promise<Bundle> {
  const sources = [root];
  const positions = new Map([[root.key, 0]]);
  const bundle: BundledWorkflow[] = [];
  for (const source of sources) {
    const children: [string, ChildLink][] = [];
    for (const name of new Set(childNames(source.document, 0))) {
      const [child, another] = await find(name, source);
      if (child && !another && !positions.has(child.key)) positions.set(child.key, sources.push(child) - 1);
      children.push([name, another ? 'ambiguous' : ((child && positions.get(child.key)) ?? 'unknown')]);
    }
    bundle.push({ document: source.document, children: Object.fromEntries(children) });
  }
  return bundle as unknown as Bundle;
}

/** A workflow that calls none by name. */
export function bundleOf(document: Json): Bundle {
  return [{ document, children: {} }];
}

/** The name in a document that may be malformed. */
export function nameOf(document: Json): string | undefined {
  return isObject(document) && typeof document.name === 'string' ? document.name : undefined;
}

function childNames(document: Json | undefined, depth: number): string[] {
  if (depth > CEILINGS.subWorkflowDepth || !isObject(document) || !Array.isArray(document.nodes)) return [];
  return document.nodes.flatMap((node) => {
    if (!isObject(node) || node.type !== 'sub-workflow' || !isObject(node.config)) return [];
    const { workflow } = node.config;
    return typeof workflow === 'string' ? [workflow] : childNames(workflow, depth + 1);
  });
}
