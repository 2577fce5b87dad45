# web alder=2, birch=4. It was Duplicated on alder alone, which can run only 2 of the 6; it is now Divided over both, and birch has room for 4.
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: alder
  annotations: {moorage.dev/usage: Reported}
status:
  resourceSummary:
    allocatable: {cpu: 4, pods: 110}
    allocated: {cpu: 4, pods: 2}
    allocating: {cpu: 8, pods: 4}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: birch
  annotations: {moorage.dev/usage: Reported}
status:
  resourceSummary:
    allocatable: {cpu: 8, pods: 110}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata: {name: web, generation: 2}
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, name: web}
  replicas: 6
  replicaRequirements:
    resourceRequest: {cpu: 2}
  placement:
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference: {dynamicWeight: AvailableReplicas}
status:
  clusters:
    - {name: alder, replicas: 6}
  schedulerObservedGeneration: 1
  lastScheduledTime: '2026-03-02T09:00:00Z'
  conditions:
    - {type: Scheduled, status: 'True', reason: Success, message: '', observedGeneration: 1, lastTransitionTime: '2026-03-02T09:00:00Z'}
  aggregatedStatus:
    - clusterName: alder
      applied: true
      health: Unhealthy
      status: {replicas: 6, readyReplicas: 2, unavailableReplicas: 4}
  appliedPlacement:
    placement: '{"clusterAffinity":{"clusterNames":["alder"]},"replicaScheduling":{"replicaSchedulingType":"Duplicated"}}'
    requests: {cpu: 2000, pods: 1}
