# Every matching cluster runs all the replicas. oregon-gpu matches too, but its taint is not tolerated.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: gateway
  annotations: {kubernetes.io/description: a full copy on each cluster}
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, name: gateway}
  replicas: 2
  replicaRequirements:
    resourceRequest: {cpu: 250m, memory: 256Mi}
  placement:
    clusterAffinity:
      labelSelector:
        matchLabels: {env: production}
    replicaScheduling:
      replicaSchedulingType: Duplicated
