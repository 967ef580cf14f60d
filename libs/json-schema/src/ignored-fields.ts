import { splitDotPath } from '@greenroom/workflow';

const ANY = '*';

/** The parts of a value that a comparison or a schema says nothing about, as seen from one place in it. */
export class IgnoredFields {
  static readonly none = new IgnoredFields([]);

  private constructor(private readonly paths: readonly (readonly string[])[]) {}

  /** Reads dot paths in which `*` is any one key or index. Throws an ExpressionError. */
  static parse(paths: readonly string[]): IgnoredFields {
    return new IgnoredFields(paths.map((path) => splitDotPath(path.trim().replace(/^\$(\.|(?=\[))/, ''))));
  }

  /** Nothing at or below this place is ignored. */
  get isEmpty(): boolean {
    return this.paths.length === 0;
  }

  /** This place itself is ignored. */
  get isWhole(): boolean {
    return this.paths.some((keys) => keys.length === 0);
  }

  /** How many of this place's own keys are ignored. */
  get count(): number {
    const keys = new Set(this.paths.filter(({ length }) => length === 1).flat());
    return keys.has(ANY) ? Infinity : keys.size;
  }

  at(key: string | number): IgnoredFields {
    if (this.isEmpty) return this;
    const matching = this.paths.filter(([first]) => first === ANY || first === String(key));
    return new IgnoredFields(matching.map((keys) => keys.slice(1)));
  }

  has(key: string | number): boolean {
    return this.at(key).isWhole;
  }
}
