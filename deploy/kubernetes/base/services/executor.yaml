apiVersion: apps/v1
kind: Deployment
metadata:
  name: executor
  labels: { greenroom/role: service }
spec:
  selector: { matchLabels: { app.kubernetes.io/name: executor } }
  template:
    metadata: { labels: { app.kubernetes.io/name: executor } }
    spec:
      serviceAccountName: greenroom-executor
      containers:
        - name: service
          args: [executor]
          ports: [{ name: workers, containerPort: 9083 }]
          env:
            - { name: GREENROOM_WORKER_TEMPLATE, value: worker }
            - { name: GREENROOM_POD_NAME, valueFrom: { fieldRef: { fieldPath: metadata.name } } }
            - { name: GREENROOM_POD_NAMESPACE, valueFrom: { fieldRef: { fieldPath: metadata.namespace } } }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: executor }
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: executor }
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource: { name: cpu, target: { type: AverageValue, averageValue: 500m } }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: executor }
spec:
  selector: { matchLabels: { app.kubernetes.io/name: executor } }
  maxUnavailable: 1
