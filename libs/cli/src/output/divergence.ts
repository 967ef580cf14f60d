import { explain, type Difference, type Divergence } from '@greenroom/regression';
import type { Terminal } from './terminal.js';

export function printDifferences(
  out: Terminal,
  indent: string,
  title: string,
  differences: readonly Difference[],
): void {
  if (differences.length > 0) out.print(indent, ['bold', title]);
  for (const difference of differences) out.print(`${indent}  ${explain(difference)}`);
}

export function printDivergence(out: Terminal, indent: string, lead: string, node: Divergence): void {
  const title = `${lead}${node.task}${node.notRecorded ? ', a call that was not recorded' : ''}`;
  printDifferences(out, indent, title, node.differences);
}
