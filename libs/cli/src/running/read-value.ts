import { unfitValue, type Json } from '@greenroom/workflow';
import { Unusable } from '../exit.js';
import { SourceFile } from '../files/source-file.js';

/** Reads an option's value: JSON, or `@FILE`. */
export async function readValue(option: string, text: string): Promise<Json> {
  const { document } = await (text.startsWith('@') ? SourceFile.read(text.slice(1)) : SourceFile.ofJson(option, text));
  const unfit = unfitValue(document);
  if (unfit) throw new Unusable([`${option} ${unfit}`]);
  return document;
}
