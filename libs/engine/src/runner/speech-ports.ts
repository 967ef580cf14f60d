import type { Connection } from './manifest.js';
import type { Caller, StoredFile } from './ports.js';

/** What nodes and sessions can ask of a speech connection. Each call is bounded in time and size. */
export interface SpeechIo {
  /** Gives empty text if nothing was understood. */
  transcribe(request: TranscriptionRequest, caller: Caller): Promise<string>;
  /** Gives a WAV file of 16-bit mono PCM. */
  speak(request: SpeakingRequest, caller: Caller): Promise<Uint8Array>;
}

export interface TranscriptionRequest {
  readonly connection: Connection;
  readonly model?: string;
  readonly language?: string;
  readonly audio: StoredFile;
}

export interface SpeakingRequest {
  readonly connection: Connection;
  readonly model?: string;
  readonly voice?: string;
  readonly text: string;
}
