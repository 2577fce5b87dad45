{{- if .Values.serviceAccount.create }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "moorage.serviceAccountName" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "moorage.schedulerLabels" . | nindent 4 }}
  {{- with .Values.serviceAccount.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
