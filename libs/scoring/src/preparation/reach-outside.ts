import { stepsIn, type NodeCatalog, type Program } from '@greenroom/engine';

/** If no node of a workflow or its children can, every one of its cases is as good as sealed. */
export function canReachOutside(program: Program, catalog: NodeCatalog): boolean {
  const programs = new Set([program]);
  for (const { root } of programs) {
    for (const { node, child } of stepsIn(root)) {
      if (catalog.get(node.type)?.effect === 'outside') return true;
      if (child) programs.add(child());
    }
  }
  return false;
}
