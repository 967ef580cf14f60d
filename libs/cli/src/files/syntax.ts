import { decode, LIMITS, MIB, type Json, type Location } from '@greenroom/workflow';

export const FILE_BYTES = 64 * MIB;
export const TOO_DEEP = `nested deeper than the limit of ${LIMITS.nesting} levels`;

/** A way of writing values as text. */
export interface Syntax {
  /** Throws a SyntaxFault. */
  parse(text: string): Json;
  /** For text that parses: finds the offset of a key or element, or of the nearest one around it that is there. */
  locator(text: string): (location: Location) => number;
}

export class SyntaxFault extends Error {
  constructor(
    message: string,
    readonly offset: number,
  ) {
    super(message);
  }
}

/** Reads a number in JSON's notation, keeping the digits of a large integer. */
export function exactNumber(source: string, offset: number): Json {
  let value;
  try {
    value = decode(source);
  } catch (error) {
    throw new SyntaxFault((error as Error).message, offset);
  }
  if (value === Infinity || value === -Infinity) throw new SyntaxFault(`${source} is too large a number`, offset);
  return value;
}

export function duplicateKey(key: string, offset: number): SyntaxFault {
  return new SyntaxFault(`the key "${key}" is given twice`, offset);
}
