# In place of karmada-scheduler. Install it on the host cluster, in Karmada's namespace.
scheduler:
  mode: karmada
  preset: karmada

# karmada-scheduler's own Lease, so that only one of the two decides at a time.
lease:
  name: karmada-scheduler
  namespace: karmada-system

# As Karmada's plain manifests name it. Karmada's chart makes RELEASE-kubeconfig, with the key "kubeconfig".
kubeconfig:
  secretName: karmada-scheduler-config
  key: karmada.config

# Karmada owns its CRDs, and they are on its API server, not on the host cluster.
crds:
  install: false
