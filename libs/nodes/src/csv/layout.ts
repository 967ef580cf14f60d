import { isBlank, recordsOf, type CsvRecord } from './records.js';
import { refusalAt } from './refusal.js';

const DELIMITERS = [',', ';', '\t', '|'];
const SAMPLE_RECORDS = 100;
const SAMPLE_LENGTH = 256 * 1024;

/** How a file would be read with one delimiter. */
export interface Layout {
  readonly delimiter: string;
  /** The records above the header. */
  readonly titles: readonly CsvRecord[];
  readonly first: CsvRecord | undefined;
  /** How many records of the sample are as wide as the first. None, if it makes no table of several columns. */
  readonly fit: number;
}

/** Finds the delimiter under which most records line up. Refuses a file that two of them fit equally well. */
export async function layoutOf(text: string, firstLine: number, given: string | undefined): Promise<Layout> {
  const sample = text.slice(0, SAMPLE_LENGTH);
  const usual = await layoutUnder(given ?? ',', sample, firstLine);
  if (given !== undefined) return usual;
  const others = await Promise.all(DELIMITERS.slice(1).map((delimiter) => layoutUnder(delimiter, sample, firstLine)));
  const [best, next] = [usual, ...others].filter(({ fit }) => fit > 0).sort(compare);
  if (best && next && compare(best, next) === 0) {
    const both = [best, next].map(({ delimiter }) => JSON.stringify(delimiter)).join(' or ');
    throw refusalAt(best.first?.line ?? firstLine, `could be split at ${both}; set delimiter`);
  }
  return best ?? usual;
}

function compare(a: Layout, b: Layout): number {
  return b.fit - a.fit || a.titles.length - b.titles.length;
}

async function layoutUnder(delimiter: string, sample: string, firstLine: number): Promise<Layout> {
  const records: CsvRecord[] = [];
  try {
    for await (const record of recordsOf(sample, { delimiter }, firstLine))
      if (records.push(record) === SAMPLE_RECORDS) break;
  } catch {
    // The sample may end inside a quote. A real fault is reported when the whole file is read.
  }
  const start = Math.max(
    0,
    records.findIndex((record) => !isTitle(record)),
  );
  const width = records[start]?.cells.length ?? 0;
  const fit = records.slice(start).filter(({ cells }) => cells.length === width).length;
  // In a file of one column, a cell here and there may hold a delimiter.
  const isTable = width > 1 && (start === 0 || (fit > 1 && 2 * fit > records.length - start));
  return isTable
    ? { delimiter, titles: records.slice(0, start), first: records[start], fit }
    : { delimiter, titles: [], first: records[0], fit: 0 };
}

/** A spreadsheet pads a title with empty cells, to the width of the table. */
function isTitle({ cells }: CsvRecord): boolean {
  return cells.slice(1).every(isBlank);
}
