# For the Flux on the cluster alder. A pipeline keeps clusters/ in this repository up to date:
#
#   moorage render -f shop/ --out clusters --keep-going; git add clusters; git commit -m "Render"; git push
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: fleet, namespace: flux-system}
spec:
  url: https://git.example.com/fleet.git
  ref: {branch: main}
  interval: 30s
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: moorage, namespace: flux-system}
spec:
  sourceRef: {kind: GitRepository, name: fleet}
  path: ./clusters/alder
  interval: 5m
  prune: true
  patches:
    # These hold data, which must outlast a move.
    - target: {kind: Namespace|PersistentVolumeClaim|PersistentVolume|CustomResourceDefinition}
      patch: |
        apiVersion: v1
        kind: Any
        metadata:
          name: any
          annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}
    # With the policy Delete, Kubernetes itself deletes the claims made from volumeClaimTemplates.
    - target: {group: apps, kind: StatefulSet}
      patch: |
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: any}
        spec:
          persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
    # A Job's completions cannot be changed, so one whose share has changed starts over.
    - target: {kind: Job}
      patch: |
        apiVersion: batch/v1
        kind: Job
        metadata:
          name: any
          annotations: {kustomize.toolkit.fluxcd.io/force: enabled}
