# One Application for each cluster of the binding default/storefront. docs/argocd.md has the steps.
apiVersion: v1
kind: ConfigMap
metadata: {name: moorage, namespace: argocd}
data:
  baseUrl: http://moorage-argocd.moorage-system.svc
  # The key `token` of the Secret `moorage-argocd` in this namespace.
  token: $moorage-argocd:token
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: storefront, namespace: argocd}
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
    - plugin:
        configMapRef: {name: moorage}
        input:
          parameters: {namespace: default, name: storefront}
        # Unset, a failover would wait up to 30 minutes.
        requeueAfterSeconds: 30
  template:
    metadata:
      name: "storefront-{{.cluster}}"
    spec:
      project: default
      source:
        repoURL: https://git.example.com/shop.git
        targetRevision: main
        path: storefront
        kustomize:
          replicas:
            - {name: storefront, count: "{{.replicas}}"}
          # A move deletes the old Application with all its objects. These patches exempt those that hold data.
          patches:
            # A patch cannot append to an object's own sync options, so it replaces them. Server-side apply does the job
            # of Replace=true too, without which a large CRD could not be applied.
            - target:
                kind: Namespace|PersistentVolumeClaim|PersistentVolume|CustomResourceDefinition
                annotationSelector: argocd.argoproj.io/sync-options
              patch: |
                apiVersion: v1
                kind: Any
                metadata:
                  name: any
                  annotations:
                    argocd.argoproj.io/sync-options: Delete=false,Prune=false,ServerSideApply=true
            - target:
                kind: Namespace|PersistentVolumeClaim|PersistentVolume|CustomResourceDefinition
                annotationSelector: "!argocd.argoproj.io/sync-options"
              patch: |
                apiVersion: v1
                kind: Any
                metadata:
                  name: any
                  annotations:
                    argocd.argoproj.io/sync-options: Delete=false,Prune=false
            # With the policy Delete, Kubernetes itself deletes the claims made from volumeClaimTemplates.
            - target: {group: apps, kind: StatefulSet}
              patch: |
                apiVersion: apps/v1
                kind: StatefulSet
                metadata: {name: any}
                spec:
                  persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
      destination:
        name: "{{.cluster}}"
        namespace: default
      syncPolicy:
        automated: {prune: true}
