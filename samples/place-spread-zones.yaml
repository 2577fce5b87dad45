# Two zones of one region: near each other, but not in the same building.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: carts
  annotations: {kubernetes.io/description: spread over 2 zones}
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, name: carts}
  replicas: 6
  replicaRequirements:
    resourceRequest: {cpu: 500m, memory: 1Gi}
  placement:
    clusterAffinity:
      fieldSelector:
        matchExpressions:
          - {key: region, operator: In, values: [eu-central-1]}
    spreadConstraints:
      - {spreadByField: zone, minGroups: 2, maxGroups: 2}
      - {spreadByField: cluster, minGroups: 2, maxGroups: 2}
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference: {dynamicWeight: AvailableReplicas}
