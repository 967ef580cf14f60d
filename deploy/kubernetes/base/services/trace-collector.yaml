apiVersion: apps/v1
kind: Deployment
metadata:
  name: trace-collector
  labels: { greenroom/role: service, greenroom/database: 'true' }
spec:
  replicas: 2
  selector: { matchLabels: { app.kubernetes.io/name: trace-collector } }
  template:
    metadata: { labels: { app.kubernetes.io/name: trace-collector } }
    spec:
      containers: [{ name: service, args: [trace-collector] }]
---
apiVersion: v1
kind: Service
metadata: { name: trace-collector }
spec:
  selector: { app.kubernetes.io/name: trace-collector }
  clusterIP: None
  ports: [{ name: grpc, port: 9090 }]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: trace-collector }
spec:
  selector: { matchLabels: { app.kubernetes.io/name: trace-collector } }
  maxUnavailable: 1
