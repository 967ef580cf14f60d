import { isObject, type Json, type JsonObject } from '@greenroom/workflow/values';
import type { WorkflowNode } from '../api/types';

/** New ids by old ones. */
export type Renames = ReadonlyMap<string, string>;

const PATH_ROOT = /^(\$\.nodes\.)?([A-Za-z][\w-]*)/;
const TAG = /\{\{.*?\}\}/gs;
/** In a tag: a quoted text, which is left alone, or a name that starts a path. */
const TEXT_OR_ROOT = /"[^"]*"|'[^']*'|(?<![\w.#@-])(?<!\{\{\/)[A-Za-z][\w-]*/g;
/** The first word of a tag or of a bracket is a helper if something follows it. */
const BEFORE_HELPER = /(\{\{~?|\()\s*$/;
const CONTEXT_READ = /\bcontext(?:\.([A-Za-z]\w*)|\[(['"])([\w-]+)\2\])/g;

/** The node with its references following nodes to their new ids: in mappings, templates, checks and code. */
export function following(node: WorkflowNode, renames: Renames, verbatim: readonly string[]): WorkflowNode {
  const renamed = (name: string): string => renames.get(name) ?? name;
  const inPath = (path: string): string =>
    path.replace(PATH_ROOT, (_, prefix: string | undefined, root: string) => (prefix ?? '') + renamed(root));
  const inTag = (tag: string): string =>
    tag.replace(TEXT_OR_ROOT, (word, at: number) =>
      BEFORE_HELPER.test(tag.slice(0, at)) && /^\s+[^\s})~]/.test(tag.slice(at + word.length)) ? word : renamed(word),
    );
  const inCode = (code: string): string =>
    code.replace(CONTEXT_READ, (read, dotted: string | undefined, _, quoted: string) => {
      const id = renames.get(dotted ?? quoted);
      return id === undefined ? read : id.includes('-') ? `context['${id}']` : `context.${id}`;
    });

  function inValue(value: Json): Json {
    if (typeof value === 'string') return value.replace(TAG, inTag);
    if (Array.isArray(value)) return value.map(inValue);
    if (!isObject(value)) return value;
    return mapValues(value, (part, key) =>
      key === 'path' && 'operator' in value && typeof part === 'string' ? inPath(part) : inValue(part),
    );
  }
  function inConfig(value: Json, key: string): Json {
    if (!verbatim.includes(key)) return inValue(value);
    if (typeof value !== 'string') return value;
    return key === 'code' ? inCode(value) : key === 'start' ? renamed(value) : value;
  }
  function inMapping(mapping: Json): Json {
    if (typeof mapping === 'string') return inPath(mapping);
    return isObject(mapping) && typeof mapping.path === 'string' ? { ...mapping, path: inPath(mapping.path) } : mapping;
  }

  const { id, config, inputs } = node;
  return {
    ...node,
    id: renamed(id),
    ...(inputs && { inputs: mapValues(inputs, inMapping) }),
    ...(config && { config: mapValues(config, inConfig) }),
  };
}

function mapValues(object: JsonObject, change: (value: Json, key: string) => Json): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
}
