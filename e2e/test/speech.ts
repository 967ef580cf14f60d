import { fileURLToPath } from 'node:url';
import { espeak, pocketsphinx } from '@greenroom/local-servers/testing';

/** All that `sphinx` understands. */
const GRAMMAR = fileURLToPath(new URL('../../examples/voice/shop.gram', import.meta.url));

/** A server's settings for two real programs: `espeak`, which speaks, and `sphinx`, which transcribes. */
export async function speechSettings() {
  const [speaker, listener] = await Promise.all([espeak(), pocketsphinx(GRAMMAR)]);
  return { GREENROOM_SPEECH_PROGRAMS: JSON.stringify({ espeak: speaker, sphinx: listener }) };
}

/** A body for `POST /connections`, of the same name as its program. */
export const programConnection = (name) => ({ name, type: 'speech', config: { provider: 'program', program: name } });
