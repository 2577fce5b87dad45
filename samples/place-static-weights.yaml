# Replicas are divided in a fixed ratio, here 2 to 1. A cluster that is given no weight gets none.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: storefront
  annotations: {kubernetes.io/description: fixed weights of 2 to 1}
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, name: storefront}
  replicas: 9
  replicaRequirements:
    resourceRequest: {cpu: 500m, memory: 1Gi}
  placement:
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference:
        staticWeightList:
          - targetCluster: {clusterNames: [frankfurt-a]}
            weight: 2
          - targetCluster: {clusterNames: [virginia]}
            weight: 1
