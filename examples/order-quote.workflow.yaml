# Answers an order with a quote. One of $10,000 or more waits for a manager's approval.
#
# A request to try, as the webhook's JSON body:
#   {"material": "carbon", "weightLbs": 500}
#
# Without a server:
#   greenroom run examples/order-quote.workflow.yaml --input '{"body": {"material": "carbon", "weightLbs": 500}}'
name: Order quote
description: Prices a steel order, and has a manager approve a large one

nodes:
  - id: order
    type: webhook

  - id: rate
    type: function
    config:
      code: |
        const centsPerLb = new Map([['carbon', 45], ['stainless', 180], ['aluminium', 125]]);
        const { material, weightLbs } = data.body ?? {};
        if (!centsPerLb.has(material)) return { problem: `material must be one of ${[...centsPerLb.keys()].join(', ')}` };
        if (typeof weightLbs !== 'number' || weightLbs <= 0) return { problem: 'weightLbs must be a positive number' };
        return { material, weightLbs, centsPerLb: centsPerLb.get(material) };

  - id: kind
    type: switch-case
    config:
      cases:
        - { port: invalid, when: { path: rate.problem, operator: exists } }
        - { port: bulk, when: { path: rate.weightLbs, operator: gte, value: 2000 } }

  - id: refuse
    type: webhook-response
    config: { status: 400, body: { error: '{{rate.problem}}' } }

  - id: bulkTerms
    type: set-fields
    config: { keep: true, fields: { discountPercent: 10, deliveryDays: 10 } }

  - id: standardTerms
    type: set-fields
    config: { keep: true, fields: { discountPercent: 0, deliveryDays: 3 } }

  - id: quote
    type: function
    config:
      code: |
        const { centsPerLb, ...terms } = data;
        const cents = (terms.weightLbs * centsPerLb * (100 - terms.discountPercent)) / 100;
        return { ...terms, totalUsd: Math.round(cents) / 100 };

  - id: large
    type: conditional
    config:
      when: { path: quote.totalUsd, operator: gte, value: 10000 }

  - id: signoff
    type: approval
    config:
      message: 'Quote ${{quote.totalUsd}} for {{quote.weightLbs}} lbs of {{quote.material}}?'

  - id: decline
    type: webhook-response
    config: { status: 409, body: { error: We cannot take this order } }

  - id: reply
    type: webhook-response
    config: { body: '{{quote}}' }

edges:
  - { from: order, to: rate }
  - { from: rate, to: kind }
  - { from: kind, port: invalid, to: refuse }
  - { from: kind, port: bulk, to: bulkTerms }
  - { from: kind, port: default, to: standardTerms }
  - { from: bulkTerms, to: quote }
  - { from: standardTerms, to: quote }
  - { from: quote, to: large }
  - { from: large, port: 'true', to: signoff }
  - { from: large, port: 'false', to: reply }
  - { from: signoff, to: reply }
  - { from: signoff, port: error, to: decline }
