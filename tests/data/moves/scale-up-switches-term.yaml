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
  capacity: {cpu: 32, pods: 110}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata: {name: db, generation: 2}
spec:
  resource: {apiVersion: apps/v1, kind: StatefulSet, name: db}
  replicas: 5
  replicaRequirements:
    resourceRequest: {cpu: 2}
  placement:
    clusterAffinities:
      - affinityName: main
        clusterNames: [alder]
      - affinityName: standby
        clusterNames: [birch]
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference: {dynamicWeight: AvailableReplicas}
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
      status: {replicas: 4, readyReplicas: 4}
  schedulerObservingAffinityName: main
