import { deepEqual, type Json } from '@greenroom/workflow/values';
import { useState } from 'react';
import type { Notation } from './notation';

interface Typed {
  readonly text: string;
  /** The value that was current once this text had been typed. */
  readonly value: Json | undefined;
  readonly fault?: string;
}

/** Keeps the text as it was typed for as long as the value is not changed from elsewhere, as by an undo. */
export function useNotation(
  notation: Notation,
  value: Json | undefined,
  onChange: (value: Json | undefined) => void,
): { text: string; fault?: string; setText: (text: string) => void } {
  const [typed, setTyped] = useState<Typed>();
  const { text, fault } =
    typed && deepEqual(typed.value, value) ? typed : { text: notation.write(value), fault: undefined };

  function setText(next: string): void {
    try {
      const read = notation.read(next);
      setTyped({ text: next, value: read });
      onChange(read);
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      setTyped({ text: next, value, fault: `This is not valid JSON: ${error.message}` });
    }
  }
  return { text, fault, setText };
}
