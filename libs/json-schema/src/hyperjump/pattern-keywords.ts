import { compileRegex } from '@greenroom/workflow';
import { amend } from './amend.js';

/** The characters on which RE2's `\s` and `.` disagree with JavaScript's, which JSON Schema prescribes. */
const UNUSUAL_SPACE = /[^\S \t\n\f]/;

/** Gives RE2 the patterns that it can match. The rest, such as lookaheads, are left to the watchdog. */
export function matchInLinearTime(): void {
  for (const name of ['pattern', 'patternProperties', 'additionalProperties']) {
    amend<unknown>(name, ({ compile }) => ({ compile: async (...parts) => replacePatterns(await compile(...parts)) }));
  }
}

function replacePatterns(compiled: unknown): unknown {
  if (Array.isArray(compiled)) return compiled.map(replacePatterns);
  if (!(compiled instanceof RegExp)) return compiled;
  try {
    const { source } = compiled;
    const linear = compileRegex(source);
    return { source, test: (text: string) => (UNUSUAL_SPACE.test(text) ? compiled : linear).test(text) };
  } catch {
    return compiled;
  }
}
