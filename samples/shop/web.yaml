# Runs on any amd64 node. Its Service and its ConfigMap follow it.
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 12
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      nodeSelector: {kubernetes.io/arch: amd64}
      containers:
        - name: web
          image: example.com/shop/web:1.0
          envFrom: [{configMapRef: {name: web}}]
          resources:
            requests: {cpu: 1, memory: 1Gi}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  selector: {app: web}
  ports: [{port: 80}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: web}
data: {CURRENCY: EUR}
