# Four clusters in three regions, reserved for a booking site.
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: paris-a
  labels: {tenant: booking}
spec:
  region: eu-west-3
  zones: [eu-west-3a]
  capacity: {cpu: "32", memory: 128Gi}
  taints: [{key: tenant, value: booking, effect: NoSchedule}]
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: paris-b
  labels: {tenant: booking}
spec:
  region: eu-west-3
  zones: [eu-west-3b]
  capacity: {cpu: "32", memory: 128Gi}
  taints: [{key: tenant, value: booking, effect: NoSchedule}]
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: milan
  labels: {tenant: booking}
spec:
  region: eu-south-1
  zones: [eu-south-1a]
  capacity: {cpu: "32", memory: 128Gi}
  taints: [{key: tenant, value: booking, effect: NoSchedule}]
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: ohio
  labels: {tenant: booking}
spec:
  region: us-east-2
  zones: [us-east-2a]
  capacity: {cpu: "32", memory: 128Gi}
  taints: [{key: tenant, value: booking, effect: NoSchedule}]
