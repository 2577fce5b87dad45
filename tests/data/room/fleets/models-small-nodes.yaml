apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: alder
  annotations: {moorage.dev/usage: Reported}
spec:
  resourceModels:
    - grade: 0
      ranges:
        - {name: cpu, min: '0', max: '1'}
        - {name: memory, min: '0', max: 4Gi}
    - grade: 1
      ranges:
        - {name: cpu, min: '1', max: '2'}
        - {name: memory, min: 4Gi, max: 16Gi}
    - grade: 2
      ranges:
        - {name: cpu, min: '2', max: '9223372036854775807'}
        - {name: memory, min: 16Gi, max: '9223372036854775807'}
status:
  nodeSummary: {totalNum: 6, readyNum: 6}
  resourceSummary:
    allocatable: {cpu: 12, memory: 21Gi, pods: 660}
    allocatableModelings:
      - {grade: 0, count: 6}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata: {name: web}
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, name: web}
  replicas: 4
  replicaRequirements:
    resourceRequest: {cpu: 250m, memory: 256Mi}
  placement:
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference: {dynamicWeight: AvailableReplicas}
