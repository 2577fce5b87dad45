# urgent alder=4, and backfill stays alder=4. It has completed, so there is nothing to evict and it must not run again on birch.
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: alder}
spec:
  capacity: {cpu: 8, pods: 110}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: birch}
spec:
  capacity: {cpu: 8, pods: 110}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata: {name: backfill}
spec:
  resource: {apiVersion: batch/v1, kind: Job, name: backfill}
  replicas: 4
  replicaRequirements:
    resourceRequest: {cpu: 2}
  placement:
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
  schedulePriority: {priority: 1}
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
metadata: {name: urgent}
spec:
  resource: {apiVersion: batch/v1, kind: Job, name: urgent}
  replicas: 4
  replicaRequirements:
    resourceRequest: {cpu: 2}
  placement:
    clusterAffinity:
      clusterNames: [alder]
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
  schedulePriority: {priority: 100}
  scheduling: {preemptionPolicy: PreemptLowerPriority}
