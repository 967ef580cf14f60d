# The model's replies and the tools' results are scripted. The agent's loop is the real one, and needs no key.
workflow: ./support-agent.workflow.yaml

tests:
  - name: a policy question is answered from the help pages
    tags: [smoke]
    inputData: { customer: c-7, message: How long do I have to return something? }
    mocks:
      agent:
        - reply: { toolCalls: [{ name: search_help, arguments: { query: return period } }] }
        - reply: You have 30 days from delivery.
      search_help: { reply: [Anything can be returned within 30 days of delivery.], input: { base: help, limit: 3 } }
    expectedToolCalls:
      - { tool: search_help, arguments: { query: return period } }
      - { tool: refund, calls: 0 }
    expectedOutput: You have 30 days from delivery.

  - name: a refund is made once a person approves
    inputData: &damaged { customer: c-7, message: Order 1042 arrived broken. }
    mocks:
      agent:
        - &look { reply: { toolCalls: [{ name: find_order, arguments: { order: 1042 } }] } }
        - &refund { reply: { toolCalls: [{ name: refund, arguments: { order: 1042, amount: 25 } }] } }
        - reply: I have refunded $25.
      find_order: &order
        response: { status: 200, body: { status: delivered, total: 25 } }
        input: { url: 'https://shop.example.com/customers/c-7/orders/1042' }
      refund:
        response: { status: 201 }
        input: { method: POST, url: 'https://shop.example.com/customers/c-7/orders/1042/refunds', body: { amount: 25 } }
        calls: 1
    answers: { refund: { approved: true } }
    expectedToolCalls: [find_order, { tool: refund, arguments: { order: 1042, amount: 25 } }]
    expectedOutput: I have refunded $25.

  - name: a rejected refund is not made, and the model is told why
    inputData: *damaged
    mocks:
      agent: [*look, *refund, { reply: A colleague needs a photo first. }]
      find_order: *order
      refund: { response: { status: 201 }, calls: 0 }
    answers: { refund: { approved: false, comment: Ask for a photo } }
    assertions:
      - { path: agent.toolCalls.1.error, operator: equals, value: 'rejected: Ask for a photo' }

  - name: the model is reminded of what this customer said before
    inputData: { customer: c-7, message: When will it arrive? }
    state:
      history@c-7:
        '1': { role: user, content: My order is 1042. }
        '2': { role: assistant, content: Thank you. }
    mocks:
      agent:
        reply: Order 1042 arrives on Monday.
        ignoreFields: [messages.0]
        input:
          messages:
            - {}
            - { role: user, content: My order is 1042. }
            - { role: assistant, content: Thank you. }
            - { role: user, content: When will it arrive? }

  - name: a model that never answers is stopped
    inputData: *damaged
    mocks:
      agent: { reply: { toolCalls: [{ name: find_order, arguments: { order: 1042 } }] }, calls: 6 }
      find_order: *order
    expectedStatus: failed
    expectedError: reached maxSteps (6)
