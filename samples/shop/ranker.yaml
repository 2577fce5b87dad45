# Needs four GPUs on one node. The demo's fleet has four, but two to a node.
apiVersion: apps/v1
kind: Deployment
metadata: {name: ranker}
spec:
  replicas: 1
  selector:
    matchLabels: {app: ranker}
  template:
    metadata:
      labels: {app: ranker}
    spec:
      tolerations: [{key: nvidia.com/gpu, operator: Exists}]
      containers:
        - name: ranker
          image: example.com/shop/ranker:1.0
          resources:
            limits: {nvidia.com/gpu: 4}
