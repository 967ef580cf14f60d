# yaml-language-server: $schema=../../schemas/workflow.schema.json
name: Shop voice
description: Hears a question and speaks the answer. It needs the speech connections "ears" and "mouth".
nodes:
  - { id: message, type: chat }
  - { id: hear, type: speech-to-text, config: { connection: ears } }
  - id: reply
    type: function
    config:
      code: |
        if (/order/i.test(data.text)) return 'Your order is on the way. It will arrive tomorrow.';
        if (/refund/i.test(data.text)) return 'You can return it within thirty days.';
        return 'We open at nine.';
  - { id: say, type: text-to-speech, config: { connection: mouth, text: '{{reply}}' } }
  - { id: answer, type: exit, config: { output: '{{say.text}}' } }
edges:
  - { from: message, to: hear }
  - { from: hear, to: reply }
  - { from: reply, to: say }
  - { from: say, to: answer }
