import { isUuid, Refusal } from '@greenroom/platform';

export function noSuchWorkflow(): Refusal {
  return new Refusal('not-found', 'there is no workflow with that id');
}

export function workflowId(text: string): string {
  if (!isUuid(text)) throw noSuchWorkflow();
  return text;
}
