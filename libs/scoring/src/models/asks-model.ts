import type { NodeCatalog } from '@greenroom/engine';

/** Whether nodes of the type ask a model for text. An embedding model is scripted with replies of another shape. */
export function asksModel(type: string, catalog: NodeCatalog): boolean {
  const schema = catalog.get(type)?.replySchema;
  return schema !== undefined && schema === catalog.get('ai-gateway')?.replySchema;
}
