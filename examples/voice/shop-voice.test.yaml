# yaml-language-server: $schema=../../schemas/test.schema.json
workflow: ./shop-voice.workflow.yaml
tests:
  - name: answers a spoken question, and typed ones
    mocks:
      say: { reply: true, calls: 1 }
    turns:
      - audio: ./where-is-my-order.wav
        # Without this mock, and with `live: [hear]`, the connection "ears" really listens to the file.
        mocks: { hear: { reply: where is my order } }
        expectedAnswer: Your order is on the way. It will arrive tomorrow.
        expectedFiles: { count: 1 }
      - text: Can I get a refund?
        expectedAnswer: You can return it within thirty days.
      - text: When do you open?
        expectedAnswer: We open at nine.
