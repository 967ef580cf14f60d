import { Validation, type ValidationContext } from '@hyperjump/json-schema/experimental';
import { amend } from './amend.js';
import { Instance } from './instance.js';

// A keyword that depends on an ignored field gets the benefit of the doubt. Where holding would count against the
// value (under `not`, as a second match of `oneOf`, as an `if`), the doubt goes the other way.

type Dependencies = [name: string, needs: string[] | string][];

export function passOverIgnoredFields(): void {
  const { interpret: validate } = Validation;
  Validation.interpret = (url, node, context) => {
    const { ignored, doubt } = Instance.from(node);
    return ignored.isWhole ? doubt.holds : validate(url, node, context);
  };

  amend<string[]>('required', () => ({ interpret: (names, instance) => missing(names, instance).length === 0 }));
  for (const name of ['dependentRequired', 'draft-04/dependencies', 'dependentSchemas']) {
    amend<Dependencies>(name, ({ interpret }) => ({
      interpret(dependencies, instance, context) {
        const judged = dependenciesOf(dependencies, instance);
        return interpret(judged, instance, context) && (instance.doubt.holds || judged.length === dependencies.length);
      },
    }));
  }
  amend<Record<string, string>>('properties', ({ interpret }) => ({
    interpret: (schemas, instance, context) =>
      interpret(schemas, instance, context) &&
      (instance.doubt.holds || !Object.keys(schemas).some((name) => instance.ignored.has(name))),
  }));
  amend<number>('minProperties', () => ({
    interpret: (least, { type, children, ignored, doubt }) =>
      type !== 'object' || children.length + (doubt.holds ? ignored.count : 0) >= least,
  }));

  amend<string>('not', () => ({ interpret: (url, instance, context) => !holdsRegardless(url, instance, context) }));
  amend<[string?, string?]>('then', () => ({
    interpret: ([condition, url = ''], instance, context) =>
      !condition || !holdsRegardless(condition, instance, context) || Validation.interpret(url, instance, context),
  }));
  amend<string[]>('oneOf', ({ interpret }) => ({
    interpret: (urls, instance, context) =>
      instance.ignored.isEmpty
        ? interpret(urls, instance, context)
        : urls.filter((url) => Validation.interpret(url, instance, context)).length > 0 &&
          urls.filter((url) => holdsRegardless(url, instance, context)).length < 2,
  }));
}

/** The required names that an object lacks. */
export function missing(names: readonly string[], { type, value, ignored, doubt }: Instance): string[] {
  if (type !== 'object') return [];
  return names.filter((name) => !(ignored.has(name) ? doubt.holds : Object.hasOwn(value as object, name)));
}

/** The dependencies that are not set off by an ignored field, less their need of one. */
export function dependenciesOf(dependencies: Dependencies, { ignored }: Instance): Dependencies {
  return dependencies
    .filter(([name]) => !ignored.has(name))
    .map(([name, needs]) => [name, Array.isArray(needs) ? needs.filter((need) => !ignored.has(need)) : needs]);
}

/** Evaluates with the doubt reversed, and without reporting. */
function holdsRegardless(url: string, instance: Instance, context: ValidationContext): boolean {
  const { doubt } = instance;
  doubt.holds = !doubt.holds;
  const holds = Validation.interpret(url, instance, { ...context, plugins: [...context.ast.plugins] });
  doubt.holds = !doubt.holds;
  return holds;
}
