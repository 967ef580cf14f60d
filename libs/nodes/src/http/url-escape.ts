import { asText, ExpressionError, preview, urlencode, type Escape } from '@greenroom/workflow';

const AUTHORITY = /^\s*[a-z]+:\/\/([^/?#\\]*)$/i;
const HOST_PART = /^[\p{L}\p{N}_.:%~!*'()[\]-]*$/u;
/** `example.com`, `localhost:3000` or `[::1]`, as opposed to `api-` or `localhost:`. */
const WHOLE_HOST = /[.:][^.:]*[\p{L}\p{N}\]]$/u;

/** Keeps each value in the part of the URL where the author put it. One that starts the URL is its base, as it is. */
export function urlEscape(): Escape {
  let start = '';
  let place: 'origin' | 'path' | 'query' = 'origin';
  let segment = '';

  const pass = (text: string): string => {
    if (place === 'origin') start += text;
    if (/[?#]/.test(text)) place = 'query';
    else if (place === 'origin' && /^\s*[^/]*\/\/[^/]*\/|^\/|\\/.test(start)) place = 'path';
    // Three characters are enough to tell a dot segment.
    segment = (text.includes('/') ? text.slice(text.lastIndexOf('/') + 1) : segment + text).slice(0, 3);
    return text;
  };

  return (value, before, helper) => {
    pass(before);
    if (place === 'origin') return pass(inOrigin(asText(value), start));
    const encoded = pass(helper === 'urlencode' ? asText(value) : urlencode(value));
    // URL parsers resolve a dot segment even when it is percent-encoded, so there is no way to send one as data.
    if (place === 'path' && /^\.\.?$/.test(segment)) {
      throw new ExpressionError(`url: the value ${preview(value, 60)} would make the path segment "${segment}"`);
    }
    return encoded;
  };
}

function inOrigin(text: string, start: string): string {
  if (start.trim() === '') return text;
  const host = AUTHORITY.exec(start)?.[1]?.split('@').at(-1) ?? '';
  if (WHOLE_HOST.test(host) ? /^([/?]|$)/.test(text) : HOST_PART.test(text)) return text;
  throw new ExpressionError(`url: the value ${preview(text, 60)} would change which host is called`);
}
