# Two clusters with seats, one without, and a workload whose 5 replicas need 2 seats each.
# Not named .yaml, so that `moorage simulate -f samples` leaves it out.
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: alder, labels: {example.com/seats: "8"}}
spec: {region: eu-west, capacity: {cpu: 64}}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: birch, labels: {example.com/seats: "4"}}
spec: {region: eu-west, capacity: {cpu: 64}}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: cedar}
spec: {region: eu-west, capacity: {cpu: 64}}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: solver
  namespace: default
  annotations: {example.com/seats-per-replica: "2"}
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, namespace: default, name: solver}
  replicas: 5
  replicaRequirements: {resourceRequest: {cpu: 1}}
  placement:
    replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}
