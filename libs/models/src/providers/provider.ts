import type { ModelConfig } from '@greenroom/connections';
import { NodeError } from '@greenroom/engine';
import type { EmbeddingModel, LanguageModel } from 'ai';
import type { Fetch } from '../wire/fetch.js';
import { numberingToolCalls } from './tool-call-order.js';

export type ChatModel = Extract<LanguageModel, { specificationVersion: 'v3' }>;
export type CallOptions = Parameters<ChatModel['doGenerate']>[0];

export interface Endpoint {
  readonly config: ModelConfig;
  readonly fetch: Fetch;
}

interface Provider {
  chat(model: string): ChatModel;
  embeddingModel(model: string): EmbeddingModel;
}

/** As OpenTelemetry's `gen_ai.provider.name` has them. */
export const PROVIDER_NAMES: Record<ModelConfig['provider'], string> = {
  'openai-compatible': 'openai-compatible',
  openai: 'openai',
  anthropic: 'anthropic',
  google: 'gcp.gemini',
};

/** The URL and the key are always given: an SDK takes any that is missing from the environment. */
export async function providerAt({ config, fetch }: Endpoint): Promise<Provider> {
  const settings = { baseURL: config.url, apiKey: config.apiKey, fetch };
  switch (config.provider) {
    case 'openai-compatible': {
      const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
      const provider = createOpenAICompatible({
        ...settings,
        // The SDK files a call's thought signature under this name, and sends back only one that is under `google`.
        name: 'google',
        fetch: numberingToolCalls(fetch),
        includeUsage: true,
        supportsStructuredOutputs: true,
      });
      return { chat: (model) => provider.chatModel(model), embeddingModel: (model) => provider.embeddingModel(model) };
    }
    case 'openai':
      return (await import('@ai-sdk/openai')).createOpenAI({ ...settings, fetch: numberingToolCalls(fetch) });
    case 'anthropic': {
      const provider = (await import('@ai-sdk/anthropic')).createAnthropic(settings);
      return {
        chat: (model) => provider.chat(model),
        embeddingModel() {
          throw new NodeError('Anthropic has no embedding models', { permanent: true });
        },
      };
    }
    case 'google':
      return (await import('@ai-sdk/google')).createGoogleGenerativeAI(settings);
  }
}
