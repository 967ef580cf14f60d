import type { SpeechConfig, SpeechPrograms } from '@greenroom/connections';
import { NodeError } from '@greenroom/engine';
import type { Caller, Connection, SpeakingRequest, SpeechIo, TranscriptionRequest } from '@greenroom/engine';
import { own } from '@greenroom/workflow';
import { atOneOrigin, type Fetch } from '../wire/fetch.js';
import { plainWav, type SpeechEngine } from './engine.js';
import { LocalProgram } from './local-program.js';

export class Speech implements SpeechIo {
  constructor(
    private readonly programs: SpeechPrograms,
    private readonly fetchFor: (url: string) => Fetch,
  ) {}

  async transcribe(request: TranscriptionRequest, { signal }: Caller): Promise<string> {
    const engine = await this.engineOf(request.connection);
    // Programs end a line at each pause.
    return (await engine.transcribe(request, signal)).trim().split(/\s+/).join(' ');
  }

  async speak(request: SpeakingRequest, { signal }: Caller): Promise<Uint8Array> {
    const engine = await this.engineOf(request.connection);
    return plainWav(await engine.speak(request, signal));
  }

  async probe(connection: Connection, { signal }: Caller): Promise<string> {
    return (await this.engineOf(connection)).probe(signal);
  }

  private async engineOf(connection: Connection): Promise<SpeechEngine> {
    const config = connection.config as SpeechConfig;
    if (config.provider !== 'program') {
      const { SpeechEndpoint } = await import('./endpoint.js');
      return new SpeechEndpoint(config, atOneOrigin(this.fetchFor(config.url)));
    }
    const program = own(this.programs, config.program);
    if (program) return new LocalProgram(program);
    throw new NodeError(`GREENROOM_SPEECH_PROGRAMS has no program named "${config.program}"`, { permanent: true });
  }
}
