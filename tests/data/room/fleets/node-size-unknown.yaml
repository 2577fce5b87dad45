apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: alder
  annotations: {moorage.dev/usage: Reported}
status:
  nodeSummary: {totalNum: 24, readyNum: 24}
  resourceSummary:
    allocatable: {cpu: 96, pods: 110}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: birch
  annotations: {moorage.dev/usage: Reported}
status:
  nodeSummary: {totalNum: 1, readyNum: 1}
  resourceSummary:
    allocatable: {cpu: 20, pods: 110}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata: {name: solver}
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, name: solver}
  replicas: 1
  replicaRequirements:
    resourceRequest: {cpu: 10}
  placement:
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
