# web alder=2, birch=3. Three hours after the decision, 3 replicas still wait on a full alder, and birch is empty.
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: alder
  annotations: {moorage.dev/usage: Reported}
status:
  resourceSummary:
    allocatable: {cpu: 16, pods: 110}
    allocated: {cpu: 16, pods: 8}
    allocating: {cpu: 6, pods: 3}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: birch
  annotations: {moorage.dev/usage: Reported}
status:
  resourceSummary:
    allocatable: {cpu: 32, pods: 110}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata: {name: web}
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, name: web}
  replicas: 5
  replicaRequirements:
    resourceRequest: {cpu: 2}
  placement:
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference: {dynamicWeight: AvailableReplicas}
status:
  clusters:
    - {name: alder, replicas: 5}
  schedulerObservedGeneration: 1
  lastScheduledTime: '2026-03-02T09:00:00Z'
  conditions:
    - {type: Scheduled, status: 'True', reason: Success, message: '', observedGeneration: 1, lastTransitionTime: '2026-03-02T09:00:00Z'}
  aggregatedStatus:
    - clusterName: alder
      applied: true
      health: Unhealthy
      status: {replicas: 5, readyReplicas: 2, unavailableReplicas: 3}
