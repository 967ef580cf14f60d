# Cleans a batch of contacts. A bad row fails alone: the others are imported, and a file lists the rejects.
#
#   greenroom run examples/import-contacts.workflow.yaml \
#     --input '{"contacts": [{"name": "Ada", "email": "Ada@Example.com"}, {"name": "Bob", "email": "bob"}]}'
name: Import contacts
description: Cleans a batch of contacts, and writes a report on the rows that failed
settings: { failedItemPolicy: record }

nodes:
  - id: batch
    type: manual
    config:
      attributes:
        - { name: contacts, type: array, required: true, description: 'Each is {name, email}' }

  - id: each
    type: loop-start
    config: { items: '{{batch.contacts}}', mode: map }

  - id: hasEmail
    type: conditional
    config:
      when: { path: item.email, operator: matches, value: '^[^@\s]+@[^@\s]+\.[^@\s]+$' }

  - id: clean
    type: set-fields
    config:
      fields: { name: '{{default item.name "Unknown"}}', email: '{{lower item.email}}' }

  - id: reject
    type: fail
    config: { message: 'not an email address: {{default item.email "(none)"}}' }

  - id: done
    type: loop-end
    config: { start: each }

  - id: anyRejected
    type: conditional
    config:
      when: { path: done.failed, operator: gt, value: 0 }

  - id: report
    type: write-file
    inputs: { rejects: '$.output.results[?@.error]' }
    config: { name: rejected-contacts.json, content: '{{json inputs.rejects}}' }

  - id: result
    type: exit
    inputs: { contacts: '$.nodes.done.results[*].clean' }
    config:
      output: { imported: '{{inputs.contacts}}', rejected: '{{done.failed}}' }

edges:
  - { from: batch, to: each }
  - { from: each, to: hasEmail }
  - { from: hasEmail, port: 'true', to: clean }
  - { from: hasEmail, port: 'false', to: reject }
  - { from: clean, to: done }
  - { from: done, to: anyRejected }
  - { from: anyRejected, port: 'true', to: report }
  - { from: anyRejected, port: 'false', to: result }
  - { from: report, to: result }
