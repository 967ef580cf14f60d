import { messageOf } from '@greenroom/engine';
import { encode, own, parseShape, shapeIssues, type Json } from '@greenroom/workflow';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import { CallToolRequestSchema, ErrorCode, ListToolsRequestSchema, McpError } from '@modelcontextprotocol/sdk/types.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { hasRole, type Principal } from '../access/principal.js';
import { TOOLS, type Api, type Tool } from './tools.js';

/** Answers one HTTP request. There are no sessions, so any replica can answer the next. */
export async function answerMcp(request: Request, parsedBody: Json, caller: Principal, api: Api): Promise<Response> {
  const { server } = new McpServer({ name: 'Greenroom', version: '1' }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: Object.entries(TOOLS)
      .filter(([, { access }]) => hasRole(caller, access))
      .map(([name, { description, input, access }]) => ({
        name,
        description,
        inputSchema: z.toJSONSchema(input, { io: 'input' }) as { type: 'object' },
        annotations: { readOnlyHint: access === 'viewer' },
      })),
  }));
  server.setRequestHandler(CallToolRequestSchema, ({ params: { name, arguments: given = {} } }) => {
    const tool = own(TOOLS, name);
    if (!tool) throw new McpError(ErrorCode.InvalidParams, `there is no tool named ${name}`);
    return resultOf(tool, given, api);
  });

  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  try {
    return await transport.handleRequest(request, { parsedBody });
  } finally {
    await server.close();
  }
}

/** A result is JSON as text, which keeps large integers. A refusal is a result too, so that the model can mend its call. */
async function resultOf(tool: Tool, given: unknown, api: Api): Promise<CallToolResult> {
  const failed = (text: string): CallToolResult => ({ content: [{ type: 'text', text }], isError: true });
  const { data, error } = parseShape(tool.input, given);
  const issues = shapeIssues(error).map(({ message }) => message);
  if (error) return failed(issues.join('; '));
  try {
    return { content: [{ type: 'text', text: encode(await tool.run(data, api)) }] };
  } catch (refusal) {
    return failed(messageOf(refusal));
  }
}
