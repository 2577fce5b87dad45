{{- define "moorage.fullname" -}}
{{- ternary .Release.Name (printf "%s-moorage" .Release.Name) (contains "moorage" .Release.Name) | trunc 52 | trimSuffix "-" -}}
{{- end }}

{{/* For objects without a namespace, so that releases of one name in two namespaces do not collide. */}}
{{- define "moorage.clusterWideName" -}}
{{ include "moorage.fullname" . }}:{{ .Release.Namespace }}
{{- end }}

{{- define "moorage.releaseLabels" -}}
app.kubernetes.io/name: moorage
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "moorage.labels" -}}
{{ include "moorage.releaseLabels" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" }}
{{- end }}

{{- define "moorage.schedulerSelector" -}}
{{ include "moorage.releaseLabels" . }}
app.kubernetes.io/component: scheduler
{{- end }}

{{- define "moorage.schedulerLabels" -}}
{{ include "moorage.labels" . }}
app.kubernetes.io/component: scheduler
{{- end }}

{{- define "moorage.serviceAccountName" -}}
{{- if .Values.serviceAccount.create -}}
{{ .Values.serviceAccount.name | default (include "moorage.fullname" .) }}
{{- else -}}
{{ required "serviceAccount.name is empty: name an existing account, or set serviceAccount.create" .Values.serviceAccount.name }}
{{- end -}}
{{- end }}

{{- define "moorage.leaseNamespace" -}}
{{ .Values.lease.namespace | default .Release.Namespace }}
{{- end }}

{{/*
Helm parses a tag of digits as an int64 in --set, and as a float64 in a values file or in reused values.
A float64 represents integers exactly only below 2^53.
*/}}
{{- define "moorage.imageTag" -}}
{{- $tag := .Values.image.tag -}}
{{- if kindIs "string" $tag -}}
{{ $tag | default .Chart.AppVersion }}
{{- else if or (kindIs "int64" $tag) (and (eq (float64 $tag) (floor $tag)) (lt (float64 $tag) 9007199254740992.0)) -}}
{{ int64 $tag }}
{{- else -}}
{{ fail (printf "image.tag was parsed as the number %v, which may have lost digits: quote it, or use --set-string" $tag) }}
{{- end -}}
{{- end }}

{{- define "moorage.image" -}}
{{- with .Values.image -}}
{{ .repository }}{{ if .digest }}@{{ .digest }}{{ else }}:{{ include "moorage.imageTag" $ }}{{ end }}
{{- end -}}
{{- end }}

{{- define "moorage.config" -}}
{{- with .Values.scheduler.config -}}
{{ mustMergeOverwrite (dict "apiVersion" "moorage.dev/v1alpha1" "kind" "SchedulerConfiguration") . | toYaml }}
{{- end -}}
{{- end }}

{{/* An old pod stops only after a new one is ready, so a bad image or configuration stalls only the rollout. */}}
{{- define "moorage.strategy" -}}
type: RollingUpdate
rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
{{- end }}

{{/* Where any of our pods may run, and as whom. */}}
{{- define "moorage.podSettings" -}}
{{- $settings := pick .Values "imagePullSecrets" "priorityClassName" "nodeSelector" "tolerations" -}}
{{- $_ := set $settings "securityContext" .Values.podSecurityContext -}}
enableServiceLinks: false
{{- range $key, $value := $settings }}
{{- if $value }}
{{ dict $key $value | toYaml }}
{{- end }}
{{- end }}
{{- end }}

{{/* Prefers a different node for each pod with these labels. */}}
{{- define "moorage.apart" -}}
podAntiAffinity:
  preferredDuringSchedulingIgnoredDuringExecution:
    - weight: 100
      podAffinityTerm:
        topologyKey: kubernetes.io/hostname
        labelSelector:
          matchLabels: {{- . | nindent 12 }}
{{- end }}
