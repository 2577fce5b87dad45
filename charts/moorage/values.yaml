# No image is published. Build one, push it, and name it here (docs/install.md).
image:
  repository: moorage
  # Empty means the chart's appVersion. Keep the quotes: YAML parses 1.0 as 1, and 010 as 8.
  tag: ""
  # sha256:...; wins over the tag.
  digest: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# One replica leads; the others keep warm caches and take over.
replicaCount: 2

scheduler:
  # auto, standalone or karmada.
  mode: auto
  # default or karmada. Empty leaves it to the mode.
  preset: ""
  # The spec.schedulerName to answer to. Empty means default-scheduler, which bindings without one have.
  name: ""
  # Decide and compare, but write nothing. The role is then read-only.
  shadow: false
  # text or json.
  logFormat: text
  # A SchedulerConfiguration; apiVersion and kind may be left out. A change rolls the pods.
  config: {}
  # More flags for `moorage run`.
  extraArgs: []

# Schedulers that serve the same bindings must share one Lease; ones that serve others need their own.
lease:
  name: moorage
  # Empty means the release's namespace.
  namespace: ""

# To schedule on another API server: a Secret in the release's namespace that holds its kubeconfig.
# The pods then get no role and no token in this cluster.
kubeconfig:
  secretName: ""
  key: kubeconfig

# Keeps the status of the Clusters that `moorage join` added true (docs/members.md). Karmada needs none.
collector:
  enabled: false
  # One writes; the others stand by. With rbac.create off, first give them the Lease (docs/members.md).
  replicaCount: 1
  periodSeconds: 10
  # How long a member may fail before it gets no new work. Unset is 30.
  graceSeconds: null
  # How long it may be down before it loses its work. Unset is graceSeconds if that is set, and else 300.
  evictAfterSeconds: null
  resources:
    requests: {cpu: 100m, memory: 256Mi}
    limits: {memory: 2Gi}
  # Such as HTTPS_PROXY.
  extraEnv: []

# Tells Argo CD's ApplicationSets where each binding runs (docs/argocd.md).
argocd:
  enabled: false
  replicaCount: 1
  # A Secret in the release's namespace with the token that Argo CD sends. Required.
  token:
    secretName: ""
    key: token
  # Required with kubeconfig.secretName above: a kubeconfig for that server, whose user may only get bindings.
  kubeconfig:
    secretName: ""
    key: kubeconfig
  resources:
    requests: {cpu: 20m, memory: 128Mi}
    limits: {memory: 512Mi}

crds:
  # Upgrades update the CRDs. Neither an uninstall nor turning this off removes them.
  install: true

# Installed by pip at each pod start, without their dependencies: list those too.
# An image built with the PLUGINS argument starts faster and needs no package index.
pluginPackages: []

serviceAccount:
  create: true
  # Empty means the release's full name.
  name: ""
  annotations: {}
rbac:
  create: true

service:
  annotations: {}
serviceMonitor:
  # Needs the Prometheus operator's CRDs.
  enabled: false
  interval: 30s
  labels: {}
# The alerts in monitoring/. Needs serviceMonitor.enabled.
prometheusRule:
  enabled: false
  labels: {}
# A ConfigMap with monitoring/dashboard.json, for Grafana's sidecar to load.
grafanaDashboard:
  enabled: false
  # Empty means grafana_dashboard: "1".
  labels: {}

podDisruptionBudget:
  enabled: true
  maxUnavailable: 1

# No cpu limit: a throttled leader is slow to renew its Lease.
resources:
  requests: {cpu: 250m, memory: 256Mi}
  limits: {memory: 2Gi}

podSecurityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532
  seccompProfile: {type: RuntimeDefault}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}

podAnnotations: {}
podLabels: {}
priorityClassName: ""
nodeSelector: {}
tolerations: []
# Empty prefers a different node for each replica.
affinity: {}
topologySpreadConstraints: []
extraEnv: []
extraVolumes: []
extraVolumeMounts: []
