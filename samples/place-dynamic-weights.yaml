# Replicas are divided in proportion to how many more each cluster has room for.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: catalog
  annotations: {kubernetes.io/description: divided by free room}
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, name: catalog}
  replicas: 20
  replicaRequirements:
    resourceRequest: {cpu: "1", memory: 2Gi}
  placement:
    clusterAffinity:
      labelSelector:
        matchLabels: {env: production}
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference: {dynamicWeight: AvailableReplicas}
