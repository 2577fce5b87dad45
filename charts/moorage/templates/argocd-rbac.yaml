{{- if (.Values.argocd).enabled }}
{{- $account := include "moorage.argocdName" . }}
{{- $name := printf "%s:argocd" (include "moorage.clusterWideName" .) }}
{{- $labels := include "moorage.argocdLabels" . }}
# Not the scheduler's account: this pod takes requests, so it may only read.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $account }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- $labels | nindent 4 }}
{{- if and .Values.rbac.create (not (.Values.argocd.kubeconfig).secretName) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
rules:
  - apiGroups: [work.karmada.io]
    resources: [resourcebindings, clusterresourcebindings]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name | quote }}}
subjects:
  - kind: ServiceAccount
    name: {{ $account }}
    namespace: {{ .Release.Namespace | quote }}
{{- end }}
{{- end }}
