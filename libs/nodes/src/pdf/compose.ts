import { createRequire } from 'node:module';
import { buffer } from 'node:stream/consumers';
import { openSync, type Font } from 'fontkit';
import PdfDocument from 'pdfkit';

export type Block = string | { readonly heading: string } | { readonly header?: string[]; readonly body: string[][] };

export interface Composition {
  readonly title: string | undefined;
  readonly blocks: readonly Block[];
  readonly pageSize: string;
  readonly now: number;
}

const [REGULAR = '', BOLD = ''] = ['DejaVuSans', 'DejaVuSans-Bold'].map((face) =>
  createRequire(import.meta.url).resolve(`dejavu-fonts-ttf/ttf/${face}.ttf`),
);
const FACE = openSync(REGULAR) as Font;
/** The font has them, but PDFKit would set their words in the wrong order. */
const RIGHT_TO_LEFT = /[\p{Script=Arabic}\p{Script=Hebrew}]/u;

export function compose({ title, blocks, pageSize, now }: Composition): Promise<Uint8Array> {
  const info = { CreationDate: new Date(now), Creator: 'Greenroom', ...(title && { Title: title }) };
  const document = new PdfDocument({ size: pageSize, margin: 56, font: REGULAR, info });
  if (title) document.font(BOLD, 20).text(printable(title)).moveDown(0.5);
  for (const block of blocks) {
    if (typeof block === 'string') document.font(REGULAR, 11).text(printable(block));
    else if ('heading' in block) document.font(BOLD, 14).text(printable(block.heading));
    else {
      const header = block.header?.map((name) => ({ text: printable(name), backgroundColor: '#eeeeee' }));
      const data = [...(header ? [header] : []), ...block.body.map((cells) => cells.map(printable))];
      if (data.length > 0) document.font(REGULAR, 9).table({ data, defaultStyle: { border: 0.5, padding: 4 } });
    }
    document.moveDown(0.7);
  }
  document.end();
  return buffer(document);
}

/** Refuses what would come out as an empty box. */
function printable(given: string): string {
  const text = given.replace(/\r\n?/g, '\n').replaceAll('\t', '    ');
  for (const character of text) {
    const point = character.codePointAt(0) ?? 0;
    if (character === '\n' || (FACE.hasGlyphForCodePoint(point) && !RIGHT_TO_LEFT.test(character))) continue;
    const code = point.toString(16).toUpperCase().padStart(4, '0');
    throw new Error(`the character ${JSON.stringify(character)} (U+${code}) cannot be set`);
  }
  return text;
}
