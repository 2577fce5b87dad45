# This one fits nowhere: only oregon-gpu has an accelerator, and the toleration for its taint is missing. The
# Scheduled condition counts the clusters by reason, and status.decision.rejections names them.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: fraud-model
  annotations: {kubernetes.io/description: fits nowhere}
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, name: fraud-model}
  replicas: 2
  replicaRequirements:
    resourceRequest: {cpu: "4", memory: 16Gi, nvidia.com/gpu: "1"}
  placement:
    clusterAffinity:
      labelSelector:
        matchLabels: {accelerator: l4}
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference: {dynamicWeight: AvailableReplicas}
