# Needs an arm64 node.
apiVersion: apps/v1
kind: Deployment
metadata: {name: thumbnails}
spec:
  replicas: 3
  selector:
    matchLabels: {app: thumbnails}
  template:
    metadata:
      labels: {app: thumbnails}
    spec:
      nodeSelector: {kubernetes.io/arch: arm64}
      containers:
        - name: thumbnails
          image: example.com/shop/thumbnails:1.0
          resources:
            requests: {cpu: 1, memory: 512Mi}
