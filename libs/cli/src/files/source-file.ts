import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { MIB, type Json, type Location } from '@greenroom/workflow';
import { Unusable, unusablePath } from '../exit.js';
import { FILE_BYTES, SyntaxFault, type Syntax } from './syntax.js';

/** A value that a person wrote, which knows where each of its parts stands. */
export class SourceFile {
  readonly document: Json;
  private locate: ((location: Location) => number) | undefined;
  private lineStarts: number[] | undefined;

  private constructor(
    readonly path: string,
    private readonly text: string,
    private readonly syntax: Syntax,
  ) {
    try {
      this.document = syntax.parse(text);
    } catch (error) {
      throw error instanceof SyntaxFault ? new Unusable([`${this.place(error.offset)}: ${error.message}`]) : error;
    }
  }

  /** Reads JSON if the name says so, and otherwise YAML. Rejects with Unusable. */
  static async read(path: string): Promise<SourceFile> {
    const text = await readText(path);
    if (/\.jsonc?$/i.test(path)) return SourceFile.ofJson(path, text);
    return new SourceFile(path, text, (await import('./yaml-syntax.js')).syntax);
  }

  /** Reads text that is in no file. `name` stands for the path in messages. */
  static async ofJson(name: string, text: string): Promise<SourceFile> {
    return new SourceFile(name, text, (await import('./json-syntax.js')).syntax);
  }

  /** `file:line:column`. The syntax tree is large and seldom needed, so it is only made again for this. */
  where(location: Location): string {
    this.locate ??= this.syntax.locator(this.text);
    return this.place(this.locate(location));
  }

  private place(offset: number): string {
    this.lineStarts ??= [0, ...Array.from(this.text.matchAll(/\n/g), ({ index }) => index + 1)];
    const line = this.lineStarts.findLastIndex((start) => start <= offset);
    return `${this.path}:${line + 1}:${offset - (this.lineStarts[line] ?? 0) + 1}`;
  }
}

async function readText(path: string): Promise<string> {
  // A stream, because a pipe has no size to ask for.
  const bytes = await buffer(createReadStream(path, { end: FILE_BYTES })).catch((error: unknown) => {
    throw unusablePath(path, error);
  });
  if (bytes.length > FILE_BYTES) throw new Unusable([`${path}: larger than the limit of ${FILE_BYTES / MIB} MiB`]);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Unusable([`${path}: not UTF-8 text; save it as UTF-8`]);
  }
}
