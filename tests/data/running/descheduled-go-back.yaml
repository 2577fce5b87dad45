# web alder=2, birch=4. The descheduler has just cut alder from 5 to 2, since 3 pods found no node there for all its free cpu.
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: alder
  annotations: {moorage.dev/usage: Reported}
status:
  resourceSummary:
    allocatable: {cpu: 200, pods: 110}
    allocated: {cpu: 60, pods: 30}
    allocating: {cpu: 12, pods: 3}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: birch
  annotations: {moorage.dev/usage: Reported}
status:
  resourceSummary:
    allocatable: {cpu: 24, pods: 110}
    allocated: {cpu: 4, pods: 1}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: web
  generation: 3
  labels: {propagationpolicy.karmada.io/permanent-id: 0a1b}
  annotations: {policy.karmada.io/applied-placement: '{"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"dynamicWeight":"AvailableReplicas"}}}'}
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, name: web}
  replicas: 6
  replicaRequirements:
    resourceRequest: {cpu: 4}
  placement:
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference: {dynamicWeight: AvailableReplicas}
  clusters:
    - {name: alder, replicas: 2}
    - {name: birch, replicas: 1}
status:
  aggregatedStatus:
    - clusterName: alder
      applied: true
      health: Unhealthy
      status: {replicas: 5, readyReplicas: 2, unavailableReplicas: 3}
    - clusterName: birch
      applied: true
      health: Healthy
      status: {replicas: 1, readyReplicas: 1}
  schedulerObservedGeneration: 2
  lastScheduledTime: '2026-03-02T11:00:00Z'
  conditions:
    - {type: Scheduled, status: 'True', reason: Success, message: '', lastTransitionTime: '2026-03-02T11:00:00Z'}
