{{- if and .Values.rbac.create (not .Values.kubeconfig.secretName) }}
{{- $name := include "moorage.clusterWideName" . }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  labels: {{- include "moorage.schedulerLabels" . | nindent 4 }}
rules:
  - apiGroups: [work.karmada.io]
    resources: [resourcebindings, clusterresourcebindings]
    verbs: [get, list, watch]
  - apiGroups: [cluster.karmada.io]
    resources: [clusters]
    verbs: [list, watch]
  - apiGroups: [moorage.dev]
    resources: [schedulingpolicies, queues]
    verbs: [list, watch]
  {{- if not .Values.scheduler.shadow }}
  - apiGroups: [work.karmada.io]
    resources: [resourcebindings/status, clusterresourcebindings/status]
    verbs: [patch]
  {{- if eq .Values.scheduler.mode "karmada" }}
  # Karmada keeps the decision in spec.clusters.
  - apiGroups: [work.karmada.io]
    resources: [resourcebindings, clusterresourcebindings]
    verbs: [patch]
  {{- end }}
  - apiGroups: [cluster.karmada.io]
    resources: [clusters/status]
    verbs: [patch]
  # Whether a collector still renews it says whether its reports are current.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [moorage-collector]
    verbs: [get]
  - apiGroups: [moorage.dev]
    resources: [queues/status]
    verbs: [patch]
  - apiGroups: [""]
    resources: [events]
    verbs: [create, patch]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}
  labels: {{- include "moorage.schedulerLabels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name | quote }}}
subjects:
  - kind: ServiceAccount
    name: {{ include "moorage.serviceAccountName" . }}
    namespace: {{ .Release.Namespace | quote }}
{{- if not .Values.scheduler.shadow }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}
  namespace: {{ include "moorage.leaseNamespace" . | quote }}
  labels: {{- include "moorage.schedulerLabels" . | nindent 4 }}
rules:
  # RBAC cannot limit a create to one name.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [{{ .Values.lease.name | quote }}]
    verbs: [get, update, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name }}
  namespace: {{ include "moorage.leaseNamespace" . | quote }}
  labels: {{- include "moorage.schedulerLabels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name | quote }}}
subjects:
  - kind: ServiceAccount
    name: {{ include "moorage.serviceAccountName" . }}
    namespace: {{ .Release.Namespace | quote }}
{{- end }}
{{- end }}
