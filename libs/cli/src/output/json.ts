import { encode, isObject, MIB, sizeOf, type Json } from '@greenroom/workflow';
import { escapeCharacter, stdout } from './terminal.js';

/** Prints JSON on one line, a piece at a time, since a report can be larger than the longest string. */
export async function printJson(value: unknown): Promise<void> {
  let pending = '';
  for (const piece of piecesOf(value as Json)) {
    pending += piece;
    if (pending.length < MIB) continue;
    await write(pending);
    pending = '';
  }
  await write(`${pending}\n`);
}

function write(text: string): Promise<unknown> {
  // JSON leaves these controls as they are, and some terminals obey them.
  return new Promise((resolve) => stdout.stream.write(text.replace(/[\x7f-\x9f]/g, escapeCharacter), resolve));
}

function* piecesOf(value: Json): Generator<string> {
  if (Array.isArray(value) && sizeOf(value) > MIB) {
    for (const [index, element] of value.entries()) {
      yield index === 0 ? '[' : ',';
      yield* piecesOf(element);
    }
    yield ']';
  } else if (isObject(value) && sizeOf(value) > MIB) {
    let before = '{';
    for (const [key, part] of Object.entries<Json | undefined>(value)) {
      if (part === undefined) continue;
      yield `${before}${encode(key)}:`;
      yield* piecesOf(part);
      before = ',';
    }
    yield '}';
  } else {
    yield encode(value);
  }
}
