apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata: {name: solver, namespace: default}
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, name: solver}
  replicas: 6
  replicaRequirements:
    resourceRequest: {cpu: 6}
  placement:
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference: {dynamicWeight: AvailableReplicas}
