import type { SpeechConfig } from '@greenroom/connections';
import { NodeError, type SpeakingRequest, type TranscriptionRequest } from '@greenroom/engine';
import { encode } from '@greenroom/workflow';
import { APICallError } from 'ai';
import { z } from 'zod';
import { patiently } from '../providers/rate-limits.js';
import { bounded, type Fetch } from '../wire/fetch.js';
import { plainWav, type SpeechEngine } from './engine.js';

/** Unless it is started with --convert, whisper.cpp's server may take no other. */
const WHISPER_RATE = 16_000;
const QUOTED_LENGTH = 300;

const transcriptSchema = z.object({ text: z.string() });

/** OpenAI's audio endpoints, and whisper.cpp's server, which has the same fields at a path of its own. */
export class SpeechEndpoint implements SpeechEngine {
  private readonly isWhisper: boolean;

  constructor(
    private readonly config: Exclude<SpeechConfig, { provider: 'program' }>,
    private readonly fetch: Fetch,
  ) {
    this.isWhisper = config.provider === 'whisper.cpp';
  }

  async transcribe(
    { audio, model = 'whisper-1', language }: TranscriptionRequest,
    signal: AbortSignal,
  ): Promise<string> {
    const bytes = this.isWhisper ? plainWav(audio.bytes, WHISPER_RATE) : audio.bytes;
    const form = new FormData();
    form.set('file', new File([bytes], audio.name, { type: audio.mediaType }));
    form.set('response_format', 'json');
    if (!this.isWhisper) form.set('model', model);
    if (language !== undefined) form.set('language', language);
    const path = this.isWhisper ? '/inference' : '/audio/transcriptions';
    const reply = new Response(await this.request(path, signal, new Response(form)));
    const { data } = transcriptSchema.safeParse(
      await reply
        .clone()
        .json()
        .catch(() => undefined),
    );
    if (data) return data.text;
    // whisper.cpp's server has reported its errors under status 200.
    throw new NodeError(`the provider gave no transcript: ${(await reply.text()).slice(0, QUOTED_LENGTH)}`);
  }

  async speak({ text, model = 'tts-1', voice = 'alloy' }: SpeakingRequest, signal: AbortSignal): Promise<Uint8Array> {
    if (this.isWhisper) throw new NodeError('whisper.cpp transcribes, and cannot speak', { permanent: true });
    const json = encode({ model, voice, input: text, response_format: 'wav' });
    return this.request(
      '/audio/speech',
      signal,
      new Response(json, { headers: { 'content-type': 'application/json' } }),
    );
  }

  async probe(signal: AbortSignal): Promise<string> {
    const path = this.isWhisper ? '/' : '/models';
    await this.request(path, signal);
    return `it answers GET ${path}`;
  }

  private async request(path: string, signal: AbortSignal, content?: Response): Promise<Uint8Array> {
    const { url: base, apiKey } = this.config;
    const url = base.replace(/\/$/, '') + path;
    const headers = {
      ...Object.fromEntries(content?.headers ?? []),
      ...(apiKey && { authorization: `Bearer ${apiKey}` }),
    };
    const body = await content?.arrayBuffer();
    return patiently(signal, async () => {
      const response = await this.fetch(url, { method: content ? 'POST' : 'GET', headers, body, signal });
      const reply = new Response(response.body?.pipeThrough(bounded('fileBytes')));
      if (response.ok) return new Uint8Array(await reply.arrayBuffer());
      throw new APICallError({
        url,
        message: response.statusText,
        requestBodyValues: undefined,
        statusCode: response.status,
        responseHeaders: Object.fromEntries(response.headers),
        responseBody: await reply.text(),
      });
    });
  }
}
