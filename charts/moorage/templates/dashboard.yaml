{{- /* `helm upgrade --reuse-values` can leave it out. */}}
{{- $values := .Values.grafanaDashboard | default dict }}
{{- if $values.enabled }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "moorage.fullname" . }}-dashboard
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- mustMerge (include "moorage.schedulerLabels" . | fromYaml) ($values.labels | default (dict "grafana_dashboard" "1")) | toYaml | nindent 4 }}
data:
  moorage.json: | {{- .Files.Get "monitoring/dashboard.json" | nindent 4 }}
{{- end }}
