{{- range $program, $suffix := include "moorage.scraped" . | fromYaml }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ include "moorage.fullname" $ }}{{ $suffix }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include (printf "moorage.%sLabels" $program) $ | nindent 4 }}
  {{- with $.Values.service.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  selector: {{- include (printf "moorage.%sSelector" $program) $ | nindent 4 }}
  # A replica that has lost the API server is the one whose metrics matter most.
  publishNotReadyAddresses: true
  ports:
    - {name: metrics, port: 8080, targetPort: metrics, protocol: TCP}
{{- end }}
