import type { SessionClient } from '@greenroom/conversation/client';
import workletUrl from './capture.worklet?worker&url';

const HIGHEST_RATE = 48_000;

/** Sends the microphone's sound to a session until the signal aborts. */
export async function listen(client: SessionClient, signal: AbortSignal): Promise<void> {
  if (!isSecureContext) throw new Error('browsers allow the microphone only over HTTPS, or on localhost');
  // Without echo cancellation, an answer from the loudspeaker would interrupt itself.
  const stream = await navigator.mediaDevices.getUserMedia({ audio: { echoCancellation: true } });
  // Firefox cannot connect a microphone to a context of another rate than the device's.
  let context = new AudioContext();
  if (context.sampleRate > HIGHEST_RATE) {
    void context.close();
    context = new AudioContext({ sampleRate: HIGHEST_RATE });
  }
  function release(): void {
    for (const track of stream.getTracks()) track.stop();
    void context.close();
  }

  try {
    await context.audioWorklet.addModule(workletUrl);
    signal.throwIfAborted();
    const capture = new AudioWorkletNode(context, 'capture', {
      numberOfOutputs: 0,
      channelCount: 1,
      channelCountMode: 'explicit',
    });
    context.createMediaStreamSource(stream).connect(capture);
    client.send({ type: 'listen', sampleRate: context.sampleRate });
    capture.port.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => client.sendAudio(new Uint8Array(data));
    signal.addEventListener('abort', () => {
      capture.port.onmessage = null;
      client.send({ type: 'listen.end' });
      release();
    });
  } catch (error) {
    release();
    throw error;
  }
}
