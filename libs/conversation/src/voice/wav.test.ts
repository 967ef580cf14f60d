import fc from 'fast-check';
import { pcmOf, wavOf } from './wav.js';

const samplesOf = ({ pcm }) => Array.from({ length: pcm.length / 2 }, (_, at) => Buffer.from(pcm).readInt16LE(2 * at));
const uint32 = (value) => Buffer.from(new Uint32Array([value]).buffer);
const chunk = (tag, body, size = body.length) =>
  Buffer.concat([Buffer.from(tag), uint32(size), body, Buffer.alloc(body.length % 2)]);
const riff = (...chunks) => chunk('RIFF', Buffer.concat([Buffer.from('WAVE'), ...chunks]));
const bytesOf = (array) => Buffer.from(array.buffer);

function format({ tag = 1, channels = 1, rate = 8_000, bits = 16, inner }) {
  const head = Buffer.concat([
    bytesOf(new Uint16Array([tag, channels])),
    uint32(rate),
    uint32(0),
    bytesOf(new Uint16Array([0, bits])),
  ]);
  const extension = inner ? bytesOf(new Uint16Array([22, bits, 0, 0, inner, ...Array(7).fill(0)])) : Buffer.alloc(0);
  return chunk('fmt ', Buffer.concat([head, extension]));
}

const tone = (pitch, rate) =>
  Int16Array.from({ length: rate }, (_, at) => 10_000 * Math.sin((2 * Math.PI * pitch * at) / rate));

test('any PCM comes back from its WAV file unchanged', () => {
  fc.assert(
    fc.property(fc.int16Array(), fc.integer({ min: 8_000, max: 48_000 }), (samples, sampleRate) => {
      expect(pcmOf(wavOf(bytesOf(samples), sampleRate))).toEqual({ pcm: bytesOf(samples), sampleRate });
    }),
    { seed: 1 },
  );
});

test.each([
  ['8 bits', { bits: 8 }, Buffer.from([192, 0])],
  ['24 bits', { bits: 24 }, Buffer.from([0, 0, 64, 0, 0, 128])],
  ['32 bits', { bits: 32 }, bytesOf(new Int32Array([2 ** 30, -(2 ** 31)]))],
  ['floats, clipped', { tag: 3, bits: 32 }, bytesOf(new Float32Array([0.5, -7]))],
  ['doubles in an extensible header', { tag: 0xfffe, inner: 3, bits: 64 }, bytesOf(new Float64Array([0.5, -1]))],
  ['stereo', { channels: 2 }, bytesOf(new Int16Array([16_000, 16_768, -32_768, -32_768]))],
])('reads %s, among other chunks', (_, fields, data) => {
  const wav = riff(
    chunk('JUNK', Buffer.from('odd')),
    format(fields),
    chunk('data', data),
    chunk('LIST', Buffer.from('INFO')),
  );
  expect(samplesOf(pcmOf(wav))).toEqual([16_384, -32_768]);
});

test.each([0, 0x7ffff000, 0xffffffff])('reads a streamed file whose header gives the size %d to its end', (size) => {
  const wav = Buffer.concat([
    chunk('RIFF', Buffer.from('WAVE'), size || 36),
    format({}),
    chunk('data', Buffer.alloc(0), size),
    Buffer.from([1, 0, 2, 0, 3]),
  ]);
  expect(samplesOf(pcmOf(wav))).toEqual([1, 2]);
});

test.each([
  [22_050, 16_000],
  [8_000, 16_000],
  [48_000, 16_000],
])('keeps a tone from %d to %d samples a second', (from, to) => {
  const [made, exact] = [samplesOf(pcmOf(wavOf(bytesOf(tone(440, from)), from), to)), tone(440, to)];
  expect(made).toHaveLength(to);
  expect(Math.max(...made.map((sample, at) => Math.abs(sample - exact[at])).slice(50, -50))).toBeLessThan(50);
});

test('leaves out a pitch that the new rate cannot carry', () => {
  expect(
    Math.max(...samplesOf(pcmOf(wavOf(bytesOf(tone(13_000, 48_000)), 48_000), 16_000)).slice(50, -50)),
  ).toBeLessThan(50);
});

test.each([
  [Buffer.from('OggS and so on'), 'the audio is Ogg, not WAV'],
  [Buffer.alloc(0), 'the audio is not a WAV file'],
  [riff(format({ tag: 7, bits: 8 }), chunk('data', Buffer.alloc(2))), 'the WAV file is µ-law'],
  [riff(format({ rate: 1 }), chunk('data', Buffer.alloc(2))), 'has 1 samples a second'],
  [riff(format({})), 'is damaged'],
])('refuses what it cannot read by name (%#)', (wav, message) => expect(() => pcmOf(wav)).toThrow(message));

test('a damaged file is read or refused in words', () => {
  const damage = fc.array(fc.tuple(fc.nat(59), fc.nat(255)), { maxLength: 4 });
  fc.assert(
    fc.property(damage, fc.nat(60), (changes, length) => {
      const wav = wavOf(Buffer.alloc(16, 1), 8_000);
      for (const [at, value] of changes) wav[at] = value;
      try {
        expect(pcmOf(wav.subarray(0, length), 16_000).sampleRate).toBe(16_000);
      } catch (error) {
        expect(error.message).toMatch(/^the (audio|WAV file) /);
      }
    }),
    { seed: 1, numRuns: 1_000 },
  );
});
