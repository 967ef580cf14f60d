import { isUuid, Refusal } from '@greenroom/platform';

export function noSuchCase(): Refusal {
  return new Refusal('not-found', 'there is no test case with that id');
}

export function caseId(text: string): string {
  if (!isUuid(text)) throw noSuchCase();
  return text;
}
