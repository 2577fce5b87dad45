# An online shop's fleet: two clouds, a data centre of its own, a GPU cluster and staging.
# Each cluster declares spec.capacity, because `kubectl apply` never writes a status. Edit a figure and apply again.
# The bindings' files sort after this one, so `kubectl apply -f samples/` creates the fleet first.
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: frankfurt-a
  labels: {env: production, pci: "true"}
spec:
  provider: aws
  region: eu-central-1
  zones: [eu-central-1a]
  capacity: {cpu: "96", memory: 384Gi, pods: "880"}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: frankfurt-b
  labels: {env: production, pci: "true"}
spec:
  provider: aws
  region: eu-central-1
  zones: [eu-central-1b]
  capacity: {cpu: "64", memory: 256Gi, pods: "660"}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: dublin
  labels: {env: production, energy: renewable}
spec:
  provider: aws
  region: eu-west-1
  zones: [eu-west-1a]
  capacity: {cpu: "48", memory: 192Gi, pods: "440"}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: virginia
  labels: {env: production}
spec:
  provider: gcp
  region: us-east4
  zones: [us-east4-a]
  capacity: {cpu: "128", memory: 512Gi, pods: "1100"}
---
# The taint keeps out whatever does not ask for this cluster.
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: oregon-gpu
  labels: {env: production, accelerator: l4}
spec:
  provider: gcp
  region: us-west1
  zones: [us-west1-b]
  capacity: {cpu: "96", memory: 384Gi, pods: "220", nvidia.com/gpu: "8"}
  taints:
    - {key: dedicated, value: gpu, effect: NoSchedule}
---
# Small, but already paid for.
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: munich-dc
  labels: {env: batch}
spec:
  provider: on-premises
  region: munich
  zones: [munich-hall-1]
  capacity: {cpu: "16", memory: 128Gi, pods: "220"}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: staging
  labels: {env: staging}
spec:
  provider: gcp
  region: europe-west4
  zones: [europe-west4-a]
  capacity: {cpu: "12", memory: 48Gi, pods: "110"}
