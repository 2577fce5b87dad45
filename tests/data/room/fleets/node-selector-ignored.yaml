apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: alder
  annotations: {moorage.dev/usage: Reported}
status:
  nodeSummary: {totalNum: 8, readyNum: 8}
  resourceSummary:
    allocatable: {cpu: 64, pods: 110}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: birch
  annotations: {moorage.dev/usage: Reported}
status:
  nodeSummary: {totalNum: 2, readyNum: 2}
  resourceSummary:
    allocatable: {cpu: 16, pods: 110}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata: {name: agent}
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, name: agent}
  replicas: 4
  placement:
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference: {dynamicWeight: AvailableReplicas}
  replicaRequirements:
    resourceRequest: {cpu: 1}
    nodeClaim:
      nodeSelector: {kubernetes.io/arch: arm64}
