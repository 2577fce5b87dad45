# Two clusters that declare their nodes. edge has the most cpu, in small nodes; cloud can grow.
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: edge}
spec:
  nodePools:
    - name: workers
      count: 12
      allocatable: {cpu: 4, memory: 16Gi, pods: 110}
    - name: control-plane
      count: 3
      allocatable: {cpu: 8, memory: 32Gi, pods: 110}
      taints: [{key: node-role.kubernetes.io/control-plane, effect: NoSchedule}]
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: cloud}
spec:
  nodePools:
    - name: arm
      count: 2
      maxCount: 5
      allocatable: {cpu: 16, memory: 64Gi, pods: 110}
      labels: {kubernetes.io/arch: arm64}
