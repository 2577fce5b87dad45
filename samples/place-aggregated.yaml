# Replicas are packed onto as few clusters as can hold them.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: indexer
  annotations: {kubernetes.io/description: packed onto few clusters}
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, name: indexer}
  replicas: 6
  replicaRequirements:
    resourceRequest: {cpu: "2", memory: 8Gi}
  placement:
    clusterAffinity:
      labelSelector:
        matchLabels: {env: production}
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Aggregated
