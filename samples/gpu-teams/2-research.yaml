# Half of a training run, which is no use without the other half.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata: {name: pretraining-learner, namespace: research}
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, name: pretraining-learner}
  replicas: 1
  replicaRequirements:
    resourceRequest: {nvidia.com/gpu: "8"}
  schedulePriority: {priority: 10}
  scheduling:
    gang: {name: pretraining, minMembers: 2}
  placement:
    clusterTolerations: [{key: pool, value: training}]
    clusterAffinity:
      labelSelector: {matchLabels: {pool: training}}
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
---
# The other half.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata: {name: pretraining-actors, namespace: research}
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, name: pretraining-actors}
  replicas: 8
  replicaRequirements:
    resourceRequest: {nvidia.com/gpu: "1"}
  schedulePriority: {priority: 10}
  scheduling:
    gang: {name: pretraining, minMembers: 2}
  placement:
    clusterTolerations: [{key: pool, value: training}]
    clusterAffinity:
      labelSelector: {matchLabels: {pool: training}}
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
---
# Borrows all that the product team leaves idle, and never goes below two replicas.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata: {name: sweep, namespace: research}
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, name: sweep}
  replicas: 16
  replicaRequirements:
    resourceRequest: {nvidia.com/gpu: "1"}
  schedulePriority: {priority: 0}
  scheduling: {allowPartial: true, minAvailable: 2}
  placement:
    clusterTolerations: [{key: pool, value: training}]
    clusterAffinity:
      labelSelector: {matchLabels: {pool: training}}
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
