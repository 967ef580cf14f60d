import { asText, json, recordOf } from '@greenroom/workflow';

/** The sender works these out for the bytes that it really sends. */
const FRAMING = new Set(['connection', 'content-length', 'expect', 'keep-alive', 'transfer-encoding', 'upgrade']);

const valueSchema = json
  .refine((value) => !/[\r\n]/.test(asText(value)), { error: 'must not hold a line break', abort: true })
  .refine((value) => !/[^\t -~\x80-\xff]/.test(asText(value)), 'holds a character that a header cannot carry');

/** Gives text under names in lower case. A `null` leaves its header out. */
export const headersSchema = recordOf(valueSchema, {
  pattern: /^[\w!#$%&'*+.^`|~-]+$/,
  message: 'is not a valid header name',
}).transform((headers): Record<string, string> =>
  Object.fromEntries(
    Object.entries(headers)
      .filter(([name, value]) => value !== null && !FRAMING.has(name.toLowerCase()))
      .map(([name, value]) => [name.toLowerCase(), asText(value)]),
  ),
);

export function isJsonType(contentType: string): boolean {
  return /^[^;]*[/+]json\s*(;|$)/i.test(contentType);
}

export function isFormType(contentType: string): boolean {
  return /^\s*application\/x-www-form-urlencoded/i.test(contentType);
}

/** The first, if a header came several times. */
export function firstOf(header: string | string[] | undefined): string | undefined {
  return Array.isArray(header) ? header[0] : header;
}
