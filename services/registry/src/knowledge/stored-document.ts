import type { KnowledgeDocument } from '@greenroom/engine';
import { decodeAs, encode } from '@greenroom/workflow';

/** Its vectors are 32-bit floats in base64, a quarter of their size as JSON. */
interface StoredDocument extends Omit<KnowledgeDocument, 'passages'> {
  readonly passages: { text: string; vector?: string }[];
}

export function packDocument({ passages, ...document }: KnowledgeDocument): string {
  const packed = passages.map(({ text, vector }) => ({
    text,
    vector: vector && Buffer.from(Float32Array.from(vector).buffer).toString('base64'),
  }));
  return encode({ ...document, passages: packed } satisfies StoredDocument);
}

export function unpackDocument(json: string): KnowledgeDocument {
  const { passages, ...document } = decodeAs<StoredDocument>(json);
  const numbersIn = (text: string): number[] => [
    ...new Float32Array(Uint8Array.from(Buffer.from(text, 'base64')).buffer),
  ];
  return {
    ...document,
    passages: passages.map(({ text, vector }) => ({ text, vector: vector ? numbersIn(vector) : undefined })),
  };
}
