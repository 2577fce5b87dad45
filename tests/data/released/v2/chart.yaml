values:
  image: {repository: moorage, tag: '', digest: '', pullPolicy: IfNotPresent}
  imagePullSecrets: []
  replicaCount: 2
  scheduler:
    mode: auto
    preset: ''
    name: ''
    shadow: false
    logFormat: text
    config: {}
    extraArgs: []
  lease: {name: moorage, namespace: ''}
  kubeconfig: {secretName: '', key: kubeconfig}
  collector:
    enabled: false
    replicaCount: 1
    periodSeconds: 10
    graceSeconds: null
    evictAfterSeconds: null
    resources:
      requests: {cpu: 100m, memory: 256Mi}
      limits: {memory: 2Gi}
    extraEnv: []
  argocd:
    enabled: false
    replicaCount: 1
    token: {secretName: '', key: token}
    kubeconfig: {secretName: '', key: kubeconfig}
    resources:
      requests: {cpu: 20m, memory: 128Mi}
      limits: {memory: 512Mi}
  crds: {install: true}
  pluginPackages: []
  serviceAccount:
    create: true
    name: ''
    annotations: {}
  rbac: {create: true}
  service:
    annotations: {}
  serviceMonitor:
    enabled: false
    interval: 30s
    labels: {}
  prometheusRule:
    enabled: false
    labels: {}
  grafanaDashboard:
    enabled: false
    labels: {}
  podDisruptionBudget: {enabled: true, maxUnavailable: 1}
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
    capabilities:
      drop: [ALL]
  podAnnotations: {}
  podLabels: {}
  priorityClassName: ''
  nodeSelector: {}
  tolerations: []
  affinity: {}
  topologySpreadConstraints: []
  extraEnv: []
  extraVolumes: []
  extraVolumeMounts: []
schema:
  .image: {type: object, closed: true}
  .image.repository: {type: string, minLength: 1, required: true}
  .image.tag: {type: string, required: true}
  .image.digest: {type: string, required: true}
  .image.pullPolicy:
    enum: [Always, IfNotPresent, Never]
    required: true
  .imagePullSecrets: {type: array}
  .imagePullSecrets[]: {type: object}
  .replicaCount: {type: integer, minimum: 0}
  .scheduler: {type: object, closed: true}
  .scheduler.mode:
    enum: [auto, standalone, karmada]
  .scheduler.preset:
    enum: ['', default, karmada]
  .scheduler.name: {type: string}
  .scheduler.shadow: {type: boolean}
  .scheduler.logFormat:
    enum: [text, json]
  .scheduler.config: {type: object}
  .scheduler.extraArgs: {type: array}
  .scheduler.extraArgs[]: {type: string, minLength: 1}
  .lease: {type: object, closed: true}
  .lease.name: {type: string, minLength: 1, required: true}
  .lease.namespace: {type: string, required: true}
  .kubeconfig: {type: object, closed: true}
  .kubeconfig.secretName: {type: string, required: true}
  .kubeconfig.key: {type: string, minLength: 1, required: true}
  .collector: {type: object, closed: true}
  .collector.enabled: {type: boolean, required: true}
  .collector.replicaCount: {type: integer, minimum: 0}
  .collector.periodSeconds: {type: number, exclusiveMinimum: 0, required: true}
  .collector.graceSeconds:
    type: [number, 'null']
    minimum: 0
  .collector.evictAfterSeconds:
    type: [number, 'null']
    minimum: 0
  .collector.resources: {type: object}
  .collector.extraEnv: {type: array}
  .collector.extraEnv[]: {type: object}
  .argocd: {type: object, closed: true}
  .argocd.enabled: {type: boolean}
  .argocd.replicaCount: {type: integer, minimum: 0}
  .argocd.token: {type: object, closed: true}
  .argocd.token.secretName: {type: string}
  .argocd.token.key: {type: string, minLength: 1}
  .argocd.kubeconfig: {type: object, closed: true}
  .argocd.kubeconfig.secretName: {type: string}
  .argocd.kubeconfig.key: {type: string, minLength: 1}
  .argocd.resources: {type: object}
  .crds: {type: object, closed: true}
  .crds.install: {type: boolean, required: true}
  .pluginPackages: {type: array}
  .pluginPackages[]: {type: string, minLength: 1}
  .serviceAccount: {type: object, closed: true}
  .serviceAccount.create: {type: boolean}
  .serviceAccount.name: {type: string}
  .serviceAccount.annotations: {type: object}
  .serviceAccount.annotations.*: {type: string}
  .rbac: {type: object, closed: true}
  .rbac.create: {type: boolean, required: true}
  .service: {type: object, closed: true}
  .service.annotations: {type: object}
  .service.annotations.*: {type: string}
  .serviceMonitor: {type: object, closed: true}
  .serviceMonitor.enabled: {type: boolean}
  .serviceMonitor.interval: {type: string}
  .serviceMonitor.labels: {type: object}
  .serviceMonitor.labels.*: {type: string}
  .prometheusRule: {type: object, closed: true}
  .prometheusRule.enabled: {type: boolean}
  .prometheusRule.labels: {type: object}
  .prometheusRule.labels.*: {type: string}
  .grafanaDashboard: {type: object, closed: true}
  .grafanaDashboard.enabled: {type: boolean}
  .grafanaDashboard.labels: {type: object}
  .grafanaDashboard.labels.*: {type: string}
  .podDisruptionBudget: {type: object, closed: true}
  .podDisruptionBudget.enabled: {type: boolean, required: true}
  .podDisruptionBudget.maxUnavailable:
    type: [integer, string]
    minimum: 0
    required: true
  .resources: {type: object}
  .podSecurityContext: {type: object}
  .securityContext: {type: object}
  .podAnnotations: {type: object}
  .podAnnotations.*: {type: string}
  .podLabels: {type: object}
  .podLabels.*: {type: string}
  .priorityClassName: {type: string}
  .nodeSelector: {type: object}
  .nodeSelector.*: {type: string}
  .tolerations: {type: array}
  .tolerations[]: {type: object}
  .affinity: {type: object}
  .topologySpreadConstraints: {type: array}
  .topologySpreadConstraints[]: {type: object}
  .extraEnv: {type: array}
  .extraEnv[]: {type: object}
  .extraVolumes: {type: array}
  .extraVolumes[]: {type: object}
  .extraVolumeMounts: {type: array}
  .extraVolumeMounts[]: {type: object}
  .global: {type: object}
