# Terms are tried in order, and the first that holds the whole workload takes it. These 16 cpus do not fit on
# staging, so they go to dublin; status.schedulerObservingAffinityName names the term.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: load-test
  annotations: {kubernetes.io/description: first choice too small}
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, name: load-test}
  replicas: 8
  replicaRequirements:
    resourceRequest: {cpu: "2", memory: 2Gi}
  placement:
    clusterAffinities:
      - affinityName: staging
        clusterNames: [staging]
      - affinityName: spare
        clusterNames: [dublin]
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference: {dynamicWeight: AvailableReplicas}
