export const PASSAGE_SIZE = 1_000;

/** Where to end a passage, the best first: before a heading, between paragraphs, lines, sentences, and words. */
const BREAKS = [/\n(?=#{1,6} )/g, /\n\s*?\n/g, /\n/g, /[.!?]\s|[。！？]/g, /\s/g];

/** Cuts a text into passages of at most `size` UTF-16 units. Nothing is lost but the space between them. */
export function splitPassages(written: string, size = PASSAGE_SIZE): string[] {
  // A file checked out on Windows must give the same passages.
  const text = written.replace(/\r\n?/g, '\n');
  const passages: string[] = [];
  for (let from = 0; from < text.length;) {
    const window = text.slice(from, from + Math.max(size, 2));
    const length = from + window.length < text.length ? lengthToTake(window) : window.length;
    const passage = window.slice(0, length).trim();
    if (passage !== '') passages.push(passage);
    from += length;
  }
  return passages;
}

function lengthToTake(window: string): number {
  for (const pattern of BREAKS) {
    const last = [...window.matchAll(pattern)].at(-1);
    // An earlier break would leave a scrap, such as a heading without its text.
    if (last && last.index >= window.length / 4) return last.index + last[0].length;
  }
  return /[\ud800-\udbff]$/.test(window) ? window.length - 1 : window.length;
}
