apiVersion: apps/v1
kind: Deployment
metadata: { name: database-user }
spec:
  template:
    metadata: { labels: { greenroom/database: 'true' } }
    spec:
      automountServiceAccountToken: false
      containers:
        - name: service
          env:
            - { name: DATABASE_URL, valueFrom: { secretKeyRef: { name: greenroom, key: DATABASE_URL } } }
