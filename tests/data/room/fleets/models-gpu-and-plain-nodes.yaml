apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: alder
  annotations: {moorage.dev/usage: Reported}
spec:
  resourceModels:
    - grade: 0
      ranges:
        - {name: cpu, min: '0', max: '4'}
        - {name: memory, min: '0', max: 16Gi}
        - {name: nvidia.com/gpu, min: '0', max: '1'}
    - grade: 1
      ranges:
        - {name: cpu, min: '4', max: '16'}
        - {name: memory, min: 16Gi, max: 64Gi}
        - {name: nvidia.com/gpu, min: '1', max: '4'}
    - grade: 2
      ranges:
        - {name: cpu, min: '16', max: '9223372036854775807'}
        - {name: memory, min: 64Gi, max: '9223372036854775807'}
        - {name: nvidia.com/gpu, min: '4', max: '9223372036854775807'}
status:
  nodeSummary: {totalNum: 9, readyNum: 9}
  resourceSummary:
    allocatable: {cpu: 160, memory: 768Gi, nvidia.com/gpu: 4, pods: 990}
    allocatableModelings:
      - {grade: 0, count: 8}
      - {grade: 2, count: 1}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata: {name: api}
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, name: api}
  replicas: 20
  replicaRequirements:
    resourceRequest: {cpu: 2, memory: 4Gi}
  placement:
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference: {dynamicWeight: AvailableReplicas}
