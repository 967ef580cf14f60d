# yaml-language-server: $schema=../schemas/workflow.schema.json
name: Shop chat
description: Answers questions about an order, and remembers which one. It needs no model.
nodes:
  - { id: message, type: chat }
  - { id: recall, type: key-value, config: { scope: session, key: order } }
  - id: read
    type: function
    config:
      code: |
        const text = context.message.initial_message;
        return { order: /\d{4,}/.exec(text)?.[0] ?? data.value, wantsRefund: /refund/i.test(text) };
  - id: known
    type: conditional
    config: { when: { path: read.order, operator: notEquals, value: null } }
  - id: ask
    type: exit
    config: { output: 'Which order is it about? Its number has at least four digits.' }
  - { id: remember, type: key-value, config: { scope: session, key: order, value: '{{read.order}}' } }
  - id: refund
    type: conditional
    config: { when: { path: read.wantsRefund, operator: equals, value: true } }
  - id: refunded
    type: exit
    config: { output: 'I have asked for a refund of order {{read.order}}.' }
  - id: status
    type: exit
    config: { output: 'Order {{read.order}} is on its way. You can also ask me for a refund.' }
edges:
  - { from: message, to: recall }
  - { from: recall, to: read }
  - { from: read, to: known }
  - { from: known, port: 'false', to: ask }
  - { from: known, port: 'true', to: remember }
  - { from: remember, to: refund }
  - { from: refund, port: 'true', to: refunded }
  - { from: refund, port: 'false', to: status }
