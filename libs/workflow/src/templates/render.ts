import { follow } from '../expressions/dot-path.js';
import { ExpressionError } from '../expressions/expression-error.js';
import type { Scope } from '../expressions/scope.js';
import { isObject, own, typeName, type Json } from '../values/json.js';
import { asText, HELPERS, requireRoom } from './helpers.js';
import type { Block, Expression, Part, Reference, Template } from './syntax.js';

/** One turn of an `#each`. */
interface Turn {
  readonly item: Json;
  readonly variables: { index: number; key: string | number; first: boolean; last: boolean };
  readonly params: readonly string[];
  readonly outer: Turn | undefined;
}

/**
 * Makes a value safe for the place where it lands, such as a URL or a JSON string.
 * It is given each value in order, with the author's own text since the last one, and the helper that made the value.
 */
export type Escape = (value: Json, before: string, helper: string | undefined) => string;

// Nested blocks over large arrays can spin without writing anything.
const MAX_STEPS = 10_000_000;

/** A template that is exactly one tag gives its value; any other gives a string. */
export function renderTemplate(template: Template, scope: Scope, escape?: Escape): Json {
  const rendering = new Rendering(scope, escape);
  const [only] = template;
  if (template.length === 1 && typeof only === 'object' && only.kind === 'insert') {
    return rendering.require(only.expression, undefined);
  }
  rendering.write(template, undefined);
  return rendering.text;
}

class Rendering {
  text = '';
  private literal = '';
  private steps = 0;

  constructor(
    private readonly scope: Scope,
    private readonly escape: Escape | undefined,
  ) {}

  write(parts: readonly Part[], turn: Turn | undefined): void {
    this.steps += 1 + parts.length;
    if (this.steps > MAX_STEPS) throw new ExpressionError(`a template takes more than the limit of ${MAX_STEPS} steps`);
    for (const part of parts) {
      if (typeof part === 'string') this.copy(part);
      else if (part.kind === 'insert') this.insert(part.expression, turn);
      else if (part.kind === 'each') this.each(part, turn);
      else
        this.write(
          isTruthy(this.evaluate(part.subject, turn)) === (part.kind === 'if') ? part.body : part.otherwise,
          turn,
        );
      requireRoom(this.text.length);
    }
  }

  require(expression: Expression, turn: Turn | undefined): Json {
    const value = this.evaluate(expression, turn);
    if (value !== undefined) return value;
    throw new ExpressionError(`"${nameOf(expression)}" found nothing`);
  }

  private copy(text: string): void {
    this.text += text;
    this.literal += text;
  }

  private insert(expression: Expression, turn: Turn | undefined): void {
    const value = this.require(expression, turn);
    this.text += this.escape?.(value, this.literal, this.helperBehind(expression, turn)) ?? asText(value);
    this.literal = '';
  }

  /** `default` only chooses, so the helper that made its value is that of the argument it chose. */
  private helperBehind(expression: Expression | undefined, turn: Turn | undefined): string | undefined {
    if (expression?.kind !== 'call') return undefined;
    if (expression.helper !== 'default') return expression.helper;
    const chosen = expression.args.find((argument) => (this.evaluate(argument, turn) ?? null) !== null);
    return this.helperBehind(chosen, turn);
  }

  private each({ subject, params, body, otherwise }: Block, outer: Turn | undefined): void {
    const collection = this.require(subject, outer) ?? [];
    if (typeof collection !== 'object') {
      throw new ExpressionError(
        `#each takes an array or an object, but "${nameOf(subject)}" is a ${typeName(collection)}`,
      );
    }
    const entries = Array.isArray(collection) ? [...collection.entries()] : Object.entries(collection);
    if (entries.length === 0) this.write(otherwise, outer);
    entries.forEach(([key, item], index) => {
      const variables = { index, key, first: index === 0, last: index === entries.length - 1 };
      this.write(body, { item, variables, params, outer });
    });
  }

  private evaluate(expression: Expression, turn: Turn | undefined): Json | undefined {
    if (expression.kind === 'literal') return expression.value;
    if (expression.kind === 'reference') return this.look(expression, turn);
    if (expression.helper === 'default') {
      let value: Json | undefined;
      for (const argument of expression.args) value ??= this.evaluate(argument, turn);
      return value;
    }
    const [first = null, ...rest] = expression.args.map((argument) => this.require(argument, turn));
    const value = HELPERS.get(expression.helper)?.call(first, ...rest);
    if (typeof value === 'string') requireRoom(value.length);
    return value;
  }

  private look({ base, up, keys }: Reference, innermost: Turn | undefined): Json | undefined {
    let turn = innermost;
    for (let level = 0; turn && level < up; level += 1) turn = turn.outer;
    if (base === '@') return follow(turn?.variables, keys);
    if (base === 'this' && turn) return follow(turn.item, keys);

    const [name = '', ...rest] = keys;
    for (let named = turn; named; named = named.outer) {
      if (named.params[0] === name) return follow(named.item, rest);
      if (named.params[1] === name) return follow(named.variables.key, rest);
    }
    for (; turn; turn = turn.outer) {
      if (isObject(turn.item) && own(turn.item, name) !== undefined) return follow(turn.item, keys);
    }
    return follow(this.scope.get(name), rest);
  }
}

/** As in Handlebars: an empty array is false, an empty object is true. */
function isTruthy(value: Json | undefined): boolean {
  return Array.isArray(value) ? value.length > 0 : Boolean(value);
}

function nameOf(expression: Expression): string {
  if (expression.kind === 'reference') return expression.text;
  if (expression.kind === 'literal') return asText(expression.value);
  return [expression.helper, ...expression.args.map(nameOf)].join(' ');
}
