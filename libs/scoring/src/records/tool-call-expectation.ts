import { jsonObject } from '@greenroom/workflow';
import { z } from 'zod';

const spelledOutSchema = z.strictObject({
  tool: z.string().min(1).describe('The name by which the model calls it'),
  arguments: jsonObject.optional().describe('Each of these is equal; the call may have others'),
  calledBy: z.string().optional().describe("The agent's node"),
  calls: z.int().min(0).optional().describe('Exactly how many such calls there are. With 0, there must be none'),
});

export const toolCallExpectationSchema = z.union([z.string().min(1), spelledOutSchema], {
  error: "must be a tool's name, or {tool, arguments, calledBy, calls}",
});

export type ToolCallExpectation = z.output<typeof spelledOutSchema>;

export function toolExpectationOf(entry: z.output<typeof toolCallExpectationSchema>): ToolCallExpectation {
  return typeof entry === 'string' ? { tool: entry } : entry;
}
