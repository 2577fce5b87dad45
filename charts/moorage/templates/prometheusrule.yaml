{{- /* `helm upgrade --reuse-values` can leave it out. */}}
{{- $values := .Values.prometheusRule | default dict }}
{{- if $values.enabled }}
{{- if not .Values.serviceMonitor.enabled }}
{{- fail "prometheusRule.enabled needs serviceMonitor.enabled: the alerts select the jobs that it makes" }}
{{- end }}
{{- /* The operator names each job after its Service. */}}
{{- $ours := printf `namespace="%s",job="%s` .Release.Namespace (include "moorage.fullname" .) }}
{{- $groups := list }}
{{- range $program, $_ := include "moorage.scraped" . | fromYaml }}
{{- $file := $.Files.Get (printf "monitoring/%s-alerts.yaml" $program) | replace `job="moorage` $ours | fromYaml }}
{{- $groups = concat $groups $file.groups }}
{{- end }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "moorage.fullname" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- mustMerge (include "moorage.schedulerLabels" . | fromYaml) ($values.labels | default dict) | toYaml | nindent 4 }}
spec:
  groups: {{- toYaml $groups | nindent 4 }}
{{- end }}
