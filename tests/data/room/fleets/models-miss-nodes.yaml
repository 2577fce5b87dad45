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
        - {name: cpu, min: '2', max: '4'}
        - {name: memory, min: 16Gi, max: 32Gi}
    - grade: 3
      ranges:
        - {name: cpu, min: '4', max: '9223372036854775807'}
        - {name: memory, min: 32Gi, max: '9223372036854775807'}
status:
  nodeSummary: {totalNum: 10, readyNum: 10}
  resourceSummary:
    allocatable: {cpu: 40, memory: 320Gi, pods: 1100}
    allocated: {cpu: 3, memory: 8Gi, pods: 110}
    allocatableModelings:
      - {grade: 3, count: 2}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata: {name: worker}
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, name: worker}
  replicas: 12
  replicaRequirements:
    resourceRequest: {cpu: 2, memory: 4Gi}
  placement:
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference: {dynamicWeight: AvailableReplicas}
