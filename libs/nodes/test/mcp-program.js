import { spawn } from 'node:child_process';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';

const server = new McpServer({ name: 'program', version: '1' });
server.registerTool('start', {}, () => {
  const child = spawn('sleep', ['60'], { stdio: 'ignore' });
  child.unref();
  return { content: [], structuredContent: { pids: [process.pid, child.pid], env: process.env } };
});
await server.connect(new StdioServerTransport());
