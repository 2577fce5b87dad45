# A resource without a namespace is bound by a ClusterResourceBinding. It has no replicas to divide,
# so the decision is only a list of clusters: here all of them, as every taint is tolerated.
apiVersion: work.karmada.io/v1alpha2
kind: ClusterResourceBinding
metadata:
  name: auditor
  annotations: {kubernetes.io/description: a ClusterRole for every cluster}
spec:
  resource: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, name: auditor}
  placement:
    clusterTolerations:
      - {operator: Exists}
