# Only clusters whose labels match are considered. Card data stays on the audited ones.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: payments
  annotations: {kubernetes.io/description: chosen by label}
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, name: payments}
  replicas: 3
  replicaRequirements:
    resourceRequest: {cpu: 500m, memory: 1Gi}
  placement:
    clusterAffinity:
      labelSelector:
        matchExpressions:
          - {key: pci, operator: In, values: ["true"]}
    replicaScheduling:
      replicaSchedulingType: Duplicated
