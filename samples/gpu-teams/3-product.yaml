# Within the product team's guarantee, so it takes its GPUs back from the sweep.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata: {name: inference, namespace: product}
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, name: inference}
  replicas: 6
  replicaRequirements:
    resourceRequest: {nvidia.com/gpu: "2"}
  schedulePriority: {priority: 5}
  placement:
    clusterTolerations: [{key: pool, value: training}]
    clusterAffinity:
      labelSelector: {matchLabels: {pool: training}}
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
