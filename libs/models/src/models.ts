import type { McpConfig, ModelConfig } from '@greenroom/connections';
import type {
  Caller,
  Connection,
  EmbeddingRequest,
  Embeddings,
  ModelIo,
  ModelReply,
  ModelRequest,
  ToolCall,
  ToolOffer,
} from '@greenroom/engine';
import type { Json } from '@greenroom/workflow';
import type { McpServer } from './mcp/session.js';
import type { Endpoint } from './providers/provider.js';
import { confined, type Fetch } from './wire/fetch.js';

export interface ModelOptions {
  /** Gives the way out for a connection that has this URL. */
  fetchFor(url: string): Fetch;
  /** Whether an MCP connection may start a program on this machine. */
  readonly allowStdio: boolean;
}

/** Keeps nothing between calls, and loads each SDK when it is first needed. */
export class Models implements ModelIo {
  constructor(private readonly options: ModelOptions) {}

  async generate(request: ModelRequest, { signal }: Caller): Promise<ModelReply> {
    const { generate } = await import('./providers/generate.js');
    return generate(this.endpointOf(request.connection), request, signal);
  }

  async embed(request: EmbeddingRequest, { signal }: Caller): Promise<Embeddings> {
    const { embed } = await import('./providers/embed.js');
    return embed(this.endpointOf(request.connection), request, signal);
  }

  /** The names of the models that the connection's key may use. It costs nothing. */
  async listModels(connection: Connection, { signal }: Caller): Promise<string[]> {
    const { listModels } = await import('./providers/list-models.js');
    return listModels(this.endpointOf(connection), signal);
  }

  async listMcpTools(connection: Connection, { signal }: Caller): Promise<ToolOffer[]> {
    const { listTools } = await import('./mcp/tools.js');
    return listTools(this.serverOf(connection), signal);
  }

  async callMcpTool(connection: Connection, call: Omit<ToolCall, 'id'>, caller: Caller): Promise<Json> {
    const { callTool } = await import('./mcp/tools.js');
    return callTool(this.serverOf(connection), call, caller);
  }

  private endpointOf(connection: Connection): Endpoint {
    const config = connection.config as ModelConfig;
    return { config, fetch: this.fetchAt(config.url) };
  }

  private serverOf({ config }: Connection): McpServer {
    return { config: config as McpConfig, allowStdio: this.options.allowStdio, fetchAt: (url) => this.fetchAt(url) };
  }

  private fetchAt(url: string): Fetch {
    return confined(this.options.fetchFor(url));
  }
}
