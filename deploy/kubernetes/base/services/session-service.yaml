apiVersion: apps/v1
kind: Deployment
metadata:
  name: session-service
  labels: { greenroom/role: service, greenroom/database: 'true' }
spec:
  replicas: 2
  selector: { matchLabels: { app.kubernetes.io/name: session-service } }
  template:
    metadata: { labels: { app.kubernetes.io/name: session-service } }
    spec:
      containers: [{ name: service, args: [session-service] }]
---
apiVersion: v1
kind: Service
metadata: { name: session-service }
spec:
  selector: { app.kubernetes.io/name: session-service }
  clusterIP: None
  ports: [{ name: grpc, port: 9090 }]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: session-service }
spec:
  selector: { matchLabels: { app.kubernetes.io/name: session-service } }
  maxUnavailable: 1
