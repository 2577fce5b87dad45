CLUSTER = "apiVersion: cluster.karmada.io/v1alpha1\nkind: Cluster\n"
ALDER = CLUSTER + "metadata:\n  name: alder\n"
WEB = """\
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: web
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, name: web}
"""
