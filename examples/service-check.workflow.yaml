# Asks a service's health API whether it is up, and tries again before it believes a failure.
# Any URL will do, such as that of a local Greenroom or of `python3 -m http.server`:
#
#   greenroom run examples/service-check.workflow.yaml --input '{"url": "http://127.0.0.1:8000/"}'
name: Service check
description: Calls a health API with retries, and says whether the service is up, degraded or down

nodes:
  - id: target
    type: manual
    config:
      attributes:
        - { name: url, type: string, required: true, description: The address of the health API }

  - id: probe
    type: http-request
    timeoutSeconds: 5
    retry: { attempts: 3, delayMs: 500, factor: 2 }
    config:
      url: '{{target.url}}'
      headers: { accept: application/json }

  - id: complains
    type: conditional
    config:
      when:
        all:
          - { path: probe.body.status, operator: exists }
          - not: { path: probe.body.status, operator: matches, value: '^(ok|OK|up|UP|pass)$' }

  - id: up
    type: exit
    config: { output: { state: up } }

  - id: degraded
    type: exit
    config: { output: { state: degraded, reason: 'it reports {{probe.body.status}}' } }

  - id: down
    type: exit
    config: { output: { state: down, reason: '{{probe.error.message}}' } }

edges:
  - { from: target, to: probe }
  - { from: probe, to: complains }
  - { from: probe, port: error, to: down }
  - { from: complains, port: 'true', to: degraded }
  - { from: complains, port: 'false', to: up }
