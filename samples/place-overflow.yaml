# The data centre is filled first. Only what it has no room for goes to the cloud.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: transcoder
  annotations: {kubernetes.io/description: overflows to the cloud}
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, name: transcoder}
  replicas: 12
  replicaRequirements:
    resourceRequest: {cpu: "2", memory: 4Gi}
  placement:
    clusterAffinities:
      - affinityName: own-hardware
        clusterNames: [munich-dc]
        overflowAffinities:
          - affinityName: cloud
            clusterNames: [frankfurt-b]
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference: {dynamicWeight: AvailableReplicas}
