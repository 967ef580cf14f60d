import type { Expression, Template } from './syntax.js';

export interface Mention {
  readonly text: string;
  readonly root: string;
}

/** The references that only the node's scope can answer. A name inside `#each` may be the item's, so it is left out. */
export function mentionsIn(template: Template, depth = 0): Mention[] {
  return template.flatMap((part) => {
    if (typeof part === 'string') return [];
    if (part.kind === 'insert') return mentionsOf(part.expression, depth);
    return [
      ...mentionsOf(part.subject, depth),
      ...mentionsIn(part.body, part.kind === 'each' ? depth + 1 : depth),
      ...mentionsIn(part.otherwise, depth),
    ];
  });
}

function mentionsOf(expression: Expression, depth: number): Mention[] {
  if (expression.kind === 'call') return expression.args.flatMap((argument) => mentionsOf(argument, depth));
  if (expression.kind === 'literal' || expression.up < depth) return [];
  const { text, base, keys } = expression;
  return [{ text, root: (base === '@' ? undefined : keys[0]) ?? text }];
}
