import { decodeAs } from '@greenroom/workflow';

/** Text without its case, which is decided here since PostgreSQL's answer depends on its locale. It can hold no NUL. */
export function fold(text: string): string {
  // Either step alone leaves some letters with two forms, such as σ and ς, or ß and ẞ.
  return text.toLowerCase().toUpperCase().normalize().replaceAll('\0', '\uFFFD');
}

/** The `folded` column. Most messages are plain ASCII, and need none. */
export function foldedColumn(messageJson: string): string | null {
  return /[^ -~]|\\/.test(messageJson) ? fold(decodeAs<string>(messageJson)) : null;
}

export const FOLDED_MESSAGE = `coalesce(folded, upper(btrim(message_json, '"') collate "C"))`;
