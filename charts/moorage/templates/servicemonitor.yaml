{{- if .Values.serviceMonitor.enabled }}
{{- range $program, $suffix := include "moorage.scraped" . | fromYaml }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "moorage.fullname" $ }}{{ $suffix }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- mustMerge (include (printf "moorage.%sLabels" $program) $ | fromYaml) ($.Values.serviceMonitor.labels | default dict) | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include (printf "moorage.%sSelector" $program) $ | nindent 6 }}
  endpoints:
    - port: metrics
      path: /metrics
      interval: {{ $.Values.serviceMonitor.interval }}
{{- end }}
{{- end }}
