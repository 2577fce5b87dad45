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
metadata: {name: stream, generation: 2}
spec:
  resource: {apiVersion: example.com/v1, kind: Pipeline, name: stream}
  placement:
    spreadConstraints:
      - {spreadByField: cluster, minGroups: 1, maxGroups: 1}
  components:
    - name: leader
      replicas: 1
      replicaRequirements:
        resourceRequest: {cpu: 1}
    - name: worker
      replicas: 5
      replicaRequirements:
        resourceRequest: {cpu: 2}
status:
  clusters:
    - {name: alder}
  schedulerObservedGeneration: 1
  lastScheduledTime: '2026-03-02T09:00:00Z'
  conditions:
    - {type: Scheduled, status: 'True', reason: Success, message: '', observedGeneration: 1, lastTransitionTime: '2026-03-02T09:00:00Z'}
  appliedPlacement:
    requests: {cpu: 5000, pods: 3}
