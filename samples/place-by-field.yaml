# A field selector reads a cluster's provider, region or zone, and `exclude` takes clusters out by name.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: analytics
  annotations: {kubernetes.io/description: chosen by provider}
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, name: analytics}
  replicas: 4
  replicaRequirements:
    resourceRequest: {cpu: 500m, memory: 1Gi}
  placement:
    clusterAffinity:
      fieldSelector:
        matchExpressions:
          - {key: provider, operator: In, values: [gcp]}
      exclude: [staging]
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference: {dynamicWeight: AvailableReplicas}
