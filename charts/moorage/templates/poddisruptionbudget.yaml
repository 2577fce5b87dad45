{{- if .Values.podDisruptionBudget.enabled }}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "moorage.fullname" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "moorage.schedulerLabels" . | nindent 4 }}
spec:
  maxUnavailable: {{ .Values.podDisruptionBudget.maxUnavailable }}
  # A replica that is not ready schedules nothing, and must not hold up a node drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "moorage.schedulerSelector" . | nindent 6 }}
{{- end }}
