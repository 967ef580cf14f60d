const FRAME_MS = 20;
/** Kept from before the speech was noticed, and after it ended, so that no soft sound at either end is cut. */
const MARGIN_MS = 300;
/** A click or a cough is shorter. */
const ONSET_MS = 120;
const LONGEST_MS = 60_000;
/** As a fraction of full scale: about -40 dB. */
const QUIETEST_SPEECH = 0.01;
/** Speech is this many times louder than the quietest recent moment, so a steady hum is not taken for it. */
const ABOVE_NOISE = 3;
const NOISE_WINDOW_MS = 3_000;
/** A sound that is there from the start may be speech or noise. It was speech if it has dipped by then. */
const OPENING_MS = 1_000;

export type Heard = { readonly type: 'started' } | { readonly type: 'ended'; readonly pcm: Uint8Array };

/** Finds utterances in 16-bit little-endian mono PCM by its loudness. How the bytes are cut into pieces does not matter. */
export class EndOfSpeech {
  private readonly frameBytes: number;
  private rest: Uint8Array = new Uint8Array();
  private frames: Uint8Array[] = [];
  private readonly levels: number[] = [];
  private loudMs = 0;
  private quietMs = 0;
  private speaking = false;

  constructor(
    sampleRate: number,
    private readonly silenceMs: number,
  ) {
    this.frameBytes = 2 * Math.round((sampleRate * FRAME_MS) / 1_000);
  }

  hear(piece: Uint8Array): Heard[] {
    const bytes = Buffer.concat([this.rest, piece]);
    const heard: Heard[] = [];
    let from = 0;
    for (; from + this.frameBytes <= bytes.length; from += this.frameBytes) {
      heard.push(...this.hearFrame(Buffer.from(bytes.subarray(from, from + this.frameBytes))));
    }
    this.rest = Buffer.from(bytes.subarray(from));
    return heard;
  }

  /** Ends the utterance in progress, if there is one. */
  end(): Heard[] {
    const spare = Math.floor(Math.max(0, this.quietMs - MARGIN_MS) / FRAME_MS);
    const heard: Heard[] = this.speaking
      ? [{ type: 'ended', pcm: Buffer.concat(this.frames.slice(0, this.frames.length - spare)) }]
      : [];
    this.frames = [];
    this.speaking = false;
    this.loudMs = this.quietMs = 0;
    return heard;
  }

  private hearFrame(frame: Buffer): Heard[] {
    const level = levelOf(frame);
    if (this.levels.push(level) > NOISE_WINDOW_MS / FRAME_MS) this.levels.shift();
    const threshold = Math.max(QUIETEST_SPEECH, ABOVE_NOISE * Math.min(...this.levels));
    const isLoud = level > threshold;
    this.frames.push(frame);
    if (this.speaking) {
      this.quietMs = isLoud ? 0 : this.quietMs + FRAME_MS;
      return this.quietMs >= this.silenceMs || this.frames.length * FRAME_MS >= LONGEST_MS ? this.end() : [];
    }
    if (this.levels.length * FRAME_MS <= OPENING_MS) {
      this.loudMs = FRAME_MS * this.levels.slice(-this.frames.length).filter((each) => each > threshold).length;
    } else {
      this.frames = this.frames.slice(-(MARGIN_MS + ONSET_MS) / FRAME_MS);
      this.loudMs = Math.max(0, this.loudMs + (isLoud ? FRAME_MS : -FRAME_MS));
    }
    this.speaking = this.loudMs >= ONSET_MS;
    return this.speaking ? [{ type: 'started' }] : [];
  }
}

/** The standard deviation, which leaves out a microphone's constant offset. */
function levelOf(frame: Buffer): number {
  const count = frame.length / 2;
  let [sum, squares] = [0, 0];
  for (let at = 0; at < frame.length; at += 2) {
    const sample = frame.readInt16LE(at) / 32_768;
    sum += sample;
    squares += sample * sample;
  }
  return Math.sqrt(Math.max(0, squares / count - (sum / count) ** 2));
}
