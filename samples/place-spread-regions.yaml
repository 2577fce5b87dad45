# One cluster in each of three regions, so that the service outlives the loss of any region.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: accounts
  annotations: {kubernetes.io/description: spread over 3 regions}
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, name: accounts}
  replicas: 2
  replicaRequirements:
    resourceRequest: {cpu: 500m, memory: 1Gi}
  placement:
    clusterAffinity:
      labelSelector:
        matchLabels: {env: production}
    spreadConstraints:
      - {spreadByField: region, minGroups: 3, maxGroups: 3}
      - {spreadByField: cluster, minGroups: 3, maxGroups: 3}
    replicaScheduling:
      replicaSchedulingType: Duplicated
