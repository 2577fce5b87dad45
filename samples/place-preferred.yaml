# A preference adds to a cluster's score and rules nothing out: if dublin were full, another would do.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: reports
  annotations: {kubernetes.io/description: prefers renewable energy}
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, name: reports}
  replicas: 2
  replicaRequirements:
    resourceRequest: {cpu: 500m, memory: 1Gi}
  placement:
    clusterAffinity:
      labelSelector:
        matchLabels: {env: production}
    spreadConstraints:
      - {spreadByField: cluster, minGroups: 1, maxGroups: 1}
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference: {dynamicWeight: AvailableReplicas}
  scheduling:
    preferredClusters:
      - weight: 100
        affinity:
          labelSelector:
            matchLabels: {energy: renewable}
