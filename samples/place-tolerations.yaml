# The toleration opens the tainted GPU cluster, and the GPU request leaves no room anywhere else.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: recommender
  annotations: {kubernetes.io/description: tolerates the GPU taint}
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, name: recommender}
  replicas: 4
  replicaRequirements:
    resourceRequest: {cpu: "4", memory: 16Gi, nvidia.com/gpu: "1"}
  placement:
    clusterTolerations:
      - {key: dedicated, operator: Equal, value: gpu, effect: NoSchedule}
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference: {dynamicWeight: AvailableReplicas}
