{{- with include "moorage.config" . }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "moorage.fullname" $ }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "moorage.schedulerLabels" $ | nindent 4 }}
data:
  config.yaml: |
    {{- . | nindent 4 }}
{{- end }}
