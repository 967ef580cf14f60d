import { NodeError } from '@greenroom/engine';
import { asText, isObject, jsonArray, own, type Json } from '@greenroom/workflow';
import { z } from 'zod';

const MAX_CELLS = 2_000_000;

export const tableFields = {
  rows: jsonArray.describe('All objects, or all arrays'),
  columns: z
    .array(z.string())
    .min(1)
    .optional()
    .describe('The header. For objects it picks and orders their keys, and is by default all of them'),
};

/** Lays rows out as text, the header first if there is one. `null` and an absent key are empty cells. */
export function cellsOf({ rows, columns }: { rows: Json[]; columns?: string[] }): {
  header?: string[];
  body: string[][];
} {
  if (rows.every((row) => Array.isArray(row))) return { header: columns, body: rows.map((row) => row.map(cellOf)) };
  if (!rows.every(isObject)) throw new NodeError('rows must be all objects, or all arrays', { permanent: true });
  const header = columns ?? [...new Set(rows.flatMap((row) => Object.keys(row)))];
  if (header.length * rows.length > MAX_CELLS) {
    throw new NodeError(`the table has more than the limit of ${MAX_CELLS} cells`, { permanent: true });
  }
  return { header, body: rows.map((row) => header.map((column) => cellOf(own(row, column)))) };
}

function cellOf(value: Json | undefined): string {
  return asText(value ?? '');
}
