# invoices stays alder=3 and birch gets nothing: the Job completed before alder went down, and a move runs it again.
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: alder}
spec:
  capacity: {cpu: 16, pods: 110}
  taints:
    - {key: cluster.karmada.io/not-ready, effect: NoSchedule, timeAdded: '2026-03-02T11:00:00Z'}
    - {key: cluster.karmada.io/not-ready, effect: NoExecute, timeAdded: '2026-03-02T11:00:00Z'}
status:
  conditions:
    - {type: Ready, status: 'False', reason: ClusterNotReachable, message: '', lastTransitionTime: '2026-03-02T11:00:00Z'}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: birch}
spec:
  capacity: {cpu: 16, pods: 110}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata: {name: invoices}
spec:
  resource: {apiVersion: batch/v1, kind: Job, name: invoices}
  replicas: 3
  replicaRequirements:
    resourceRequest: {cpu: 1}
  placement:
    clusterTolerations:
      - {key: cluster.karmada.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
status:
  clusters:
    - {name: alder, replicas: 3}
  schedulerObservedGeneration: 1
  lastScheduledTime: '2026-03-02T09:00:00Z'
  conditions:
    - {type: Scheduled, status: 'True', reason: Success, message: '', observedGeneration: 1, lastTransitionTime: '2026-03-02T09:00:00Z'}
  aggregatedStatus:
    - clusterName: alder
      applied: true
      health: Healthy
      status:
        succeeded: 3
        completionTime: '2026-03-02T10:00:00Z'
        conditions:
          - {type: Complete, status: 'True', lastTransitionTime: '2026-03-02T10:00:00Z'}
