# 32 GPUs in two clusters, and two teams that are each guaranteed half. A policy puts every binding in its team's queue.
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: gpu-lulea
  labels: {pool: training}
spec:
  capacity: {nvidia.com/gpu: "16"}
  taints: [{key: pool, value: training, effect: NoSchedule}]
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: gpu-quebec
  labels: {pool: training}
spec:
  capacity: {nvidia.com/gpu: "16"}
  taints: [{key: pool, value: training, effect: NoSchedule}]
---
apiVersion: v1
kind: Namespace
metadata: {name: research}
---
apiVersion: moorage.dev/v1alpha1
kind: Queue
metadata: {name: research}
spec:
  guaranteed: {nvidia.com/gpu: "16"}
  max: {nvidia.com/gpu: "32"}
  namespaces: [research]
---
apiVersion: moorage.dev/v1alpha1
kind: SchedulingPolicy
metadata: {name: team-queue, namespace: research}
spec:
  scheduling: {queue: research}
---
apiVersion: v1
kind: Namespace
metadata: {name: product}
---
apiVersion: moorage.dev/v1alpha1
kind: Queue
metadata: {name: product}
spec:
  guaranteed: {nvidia.com/gpu: "16"}
  max: {nvidia.com/gpu: "24"}
  namespaces: [product]
---
apiVersion: moorage.dev/v1alpha1
kind: SchedulingPolicy
metadata: {name: team-queue, namespace: product}
spec:
  scheduling: {queue: product}
