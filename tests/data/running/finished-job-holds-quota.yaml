# tuesday alder=4, Scheduled True. monday completed two hours ago and uses none of the 8 cpu; it keeps alder=4.
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: alder}
spec:
  capacity: {cpu: 64, pods: 110}
---
apiVersion: moorage.dev/v1alpha1
kind: Queue
metadata: {name: batch}
spec:
  max: {cpu: 8}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata: {name: monday}
spec:
  resource: {apiVersion: batch/v1, kind: Job, name: monday}
  replicas: 4
  replicaRequirements:
    resourceRequest: {cpu: 2}
  placement:
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference: {dynamicWeight: AvailableReplicas}
  scheduling: {queue: batch}
status:
  clusters:
    - {name: alder, replicas: 4}
  schedulerObservedGeneration: 1
  lastScheduledTime: '2026-03-02T09:00:00Z'
  conditions:
    - {type: Scheduled, status: 'True', reason: Success, message: '', observedGeneration: 1, lastTransitionTime: '2026-03-02T09:00:00Z'}
  aggregatedStatus:
    - clusterName: alder
      applied: true
      health: Healthy
      status:
        succeeded: 4
        completionTime: '2026-03-02T10:00:00Z'
        conditions:
          - {type: Complete, status: 'True', lastTransitionTime: '2026-03-02T10:00:00Z'}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata: {name: tuesday}
spec:
  resource: {apiVersion: batch/v1, kind: Job, name: tuesday}
  replicas: 4
  replicaRequirements:
    resourceRequest: {cpu: 2}
  placement:
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference: {dynamicWeight: AvailableReplicas}
  scheduling: {queue: batch}
