apiVersion: apps/v1
kind: Deployment
metadata:
  name: test-service
  labels: { greenroom/role: service, greenroom/database: 'true' }
spec:
  replicas: 2
  selector: { matchLabels: { app.kubernetes.io/name: test-service } }
  template:
    metadata: { labels: { app.kubernetes.io/name: test-service } }
    spec:
      containers: [{ name: service, args: [test-service] }]
---
apiVersion: v1
kind: Service
metadata: { name: test-service }
spec:
  selector: { app.kubernetes.io/name: test-service }
  clusterIP: None
  ports: [{ name: grpc, port: 9090 }]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: test-service }
spec:
  selector: { matchLabels: { app.kubernetes.io/name: test-service } }
  maxUnavailable: 1
