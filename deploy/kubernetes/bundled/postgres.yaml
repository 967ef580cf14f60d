apiVersion: apps/v1
kind: StatefulSet
metadata: { name: postgres }
spec:
  serviceName: postgres
  selector: { matchLabels: { app.kubernetes.io/name: postgres } }
  template:
    metadata: { labels: { app.kubernetes.io/name: postgres } }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 70
        runAsGroup: 70
        fsGroup: 70
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: postgres
          image: postgres:17-alpine
          args: [postgres, -c, max_connections=300]
          env:
            - { name: PGDATA, value: /var/lib/postgresql/data/cluster }
            - { name: POSTGRES_USER, value: greenroom }
            - { name: POSTGRES_PASSWORD, valueFrom: { secretKeyRef: { name: greenroom, key: POSTGRES_PASSWORD } } }
          ports: [{ name: postgres, containerPort: 5432 }]
          resources:
            requests: { cpu: 250m, memory: 512Mi }
            limits: { memory: 2Gi }
          readinessProbe:
            exec: { command: [pg_isready, -h, 127.0.0.1, -U, greenroom] }
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 10
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /var/lib/postgresql/data }
            - { name: sockets, mountPath: /var/run/postgresql }
            - { name: tmp, mountPath: /tmp }
            - { name: shared-memory, mountPath: /dev/shm }
      volumes:
        - { name: sockets, emptyDir: {} }
        - { name: tmp, emptyDir: {} }
        - { name: shared-memory, emptyDir: { medium: Memory, sizeLimit: 256Mi } }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 20Gi } } }
---
apiVersion: v1
kind: Service
metadata: { name: postgres }
spec:
  selector: { app.kubernetes.io/name: postgres }
  ports: [{ name: postgres, port: 5432 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: postgres }
spec:
  podSelector: { matchLabels: { app.kubernetes.io/name: postgres } }
  ingress:
    - from: [{ podSelector: { matchLabels: { greenroom/database: 'true' } } }]
      ports: [{ port: 5432 }]
