# The services, with one PostgreSQL and one NATS beside them.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: greenroom

resources: [../base, postgres.yaml, nats.yaml]

configMapGenerator:
  - name: nats
    literals: ['nats.conf=authorization { token: $NATS_TOKEN }']
