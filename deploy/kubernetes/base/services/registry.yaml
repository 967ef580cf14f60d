apiVersion: apps/v1
kind: Deployment
metadata:
  name: registry
  labels: { greenroom/role: service, greenroom/database: 'true' }
spec:
  replicas: 2
  selector: { matchLabels: { app.kubernetes.io/name: registry } }
  template:
    metadata: { labels: { app.kubernetes.io/name: registry } }
    spec:
      containers: [{ name: service, args: [registry] }]
---
apiVersion: v1
kind: Service
metadata: { name: registry }
spec:
  selector: { app.kubernetes.io/name: registry }
  clusterIP: None
  ports: [{ name: grpc, port: 9090 }]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: registry }
spec:
  selector: { matchLabels: { app.kubernetes.io/name: registry } }
  maxUnavailable: 1
