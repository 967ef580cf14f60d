# Executors read this each time that they launch a worker, so a change needs no restart.
apiVersion: v1
kind: PodTemplate
metadata: { name: worker }
template:
  metadata: { labels: { app.kubernetes.io/name: worker } }
  spec:
    automountServiceAccountToken: false
    enableServiceLinks: false
    # How long nodes at work have to finish when the pod is deleted or evicted.
    terminationGracePeriodSeconds: 20
    securityContext: { runAsNonRoot: true, seccompProfile: { type: RuntimeDefault } }
    containers:
      - name: worker
        # Each executor puts its own image here, so that the two match during an upgrade.
        image: same-as-executor
        imagePullPolicy: IfNotPresent
        args: [worker]
        terminationMessagePolicy: FallbackToLogsOnError
        resources:
          requests: { cpu: 50m, memory: 128Mi }
          limits: { cpu: '1', memory: 1Gi }
        securityContext:
          readOnlyRootFilesystem: true
          allowPrivilegeEscalation: false
          capabilities: { drop: [ALL] }
