# Divides the replicas of each workload among the clusters, by their free room.
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: by-room}
spec:
  resourceSelectors:
    - {apiVersion: apps/v1, kind: Deployment}
    - {apiVersion: serving.example.com/v1, kind: Model}
  placement:
    replicaScheduling:
      replicaSchedulingType: Divided
      weightPreference: {dynamicWeight: AvailableReplicas}
