{{- define "moorage.collectorSelector" -}}
{{ include "moorage.releaseLabels" . }}
app.kubernetes.io/component: collector
{{- end }}

{{- define "moorage.collectorLabels" -}}
{{ include "moorage.labels" . }}
app.kubernetes.io/component: collector
{{- end }}
