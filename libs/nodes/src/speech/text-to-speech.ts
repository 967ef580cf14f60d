import { wavOf } from '@greenroom/conversation/offline';
import { defineNode, type FileInfo, type Outcome } from '@greenroom/engine';
import { json } from '@greenroom/workflow';
import { z } from 'zod';
import { text as textField } from '../config/fields.js';
import { connectionField } from '../connections/use.js';
import { EXAMPLE_FILE_ID } from '../files/file.js';

export const textToSpeech = defineNode({
  type: 'text-to-speech',
  description:
    '[Speaks](voice.md) a text into a WAV file. In a session it gives only `text`, which the session speaks sentence by sentence.',
  role: 'step',
  effect: 'outside',
  replySchema: json,
  connectionType: 'speech',
  config: z.strictObject({
    connection: connectionField('speech'),
    model: z.string().min(1).optional(),
    voice: z.string().min(1).optional(),
    text: textField,
  }),
  verbatim: ['connection', 'model', 'voice'],
  exampleOutput: {
    text: 'It ships today.',
    audio: { id: EXAMPLE_FILE_ID, name: 'speech.wav', size: 52_044, mediaType: 'audio/wav' },
  },
  async run(call): Promise<Outcome> {
    const { model, voice, text } = call.config;
    if (call.isInSession) return { output: { text } };

    const save = (wav = wavOf(new Uint8Array(), 16_000)): Promise<FileInfo> =>
      call.saveFile('speech.wav', 'audio/wav', wav);
    if (text.trim() === '') return { output: { text, audio: await save() } };
    const audio = await call.operate({
      key: 'speak',
      span: { type: 'OPERATION', name: 'speak', inputs: { text, ...(model && { model }), ...(voice && { voice }) } },
      outside: { scripted: () => save() },
      async perform(operating) {
        operating.report({ model });
        return save(await call.io.speak({ connection: operating.connection(), model, voice, text }, call));
      },
    });
    return { output: { text, audio } };
  },
});
