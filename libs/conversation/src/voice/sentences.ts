/** Text with no full stop is spoken in pieces of about this length, rather than all at its end. */
const LONGEST = 400;
/** The segmenter ends a sentence after these, if a capital follows. */
const TITLE = /\b(?:Mr|Mrs|Ms|Dr|Prof|St|vs|\p{Lu}|\d{1,2})\.\s*$/u;

const segmenter = new Intl.Segmenter(undefined, { granularity: 'sentence' });

/** The first sentence of a text that is still being written, with the space after it; or nothing, if it may go on. */
export function firstSentence(text: string): string | undefined {
  const start = text.slice(0, LONGEST);
  for (const { index } of segmenter.segment(start)) {
    const sentence = start.slice(0, index);
    // Whether a stop ends the sentence shows only with the next letter: "3." may become "3.5".
    if (/\p{L}/u.test(start.slice(index)) && sentence.trim() !== '' && !isTitle(sentence)) return sentence;
  }
  if (text.length < LONGEST) return undefined;
  return /^.*[\s、，,]/su.exec(start)?.[0] ?? start.replace(/[\ud800-\udbff]$/, '');
}

export function sentencesOf(text: string): string[] {
  const sentences: string[] = [];
  for (let from = 0; from < text.length;) {
    const rest = text.slice(from, from + 2 * LONGEST);
    const sentence = firstSentence(rest) ?? rest;
    sentences.push(sentence);
    from += sentence.length;
  }
  return sentences;
}

/** A number counts only as that of an item in a list: "It is 3." is a whole sentence. */
function isTitle(sentence: string): boolean {
  return TITLE.test(sentence) && (!/\d\.\s*$/.test(sentence) || /^\s*\d+\.\s*$/.test(sentence));
}
