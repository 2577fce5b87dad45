{{- define "moorage.argocdName" -}}
{{ include "moorage.fullname" . }}-argocd
{{- end }}

{{- define "moorage.argocdSelector" -}}
{{ include "moorage.releaseLabels" . }}
app.kubernetes.io/component: argocd
{{- end }}

{{- define "moorage.argocdLabels" -}}
{{ include "moorage.labels" . }}
app.kubernetes.io/component: argocd
{{- end }}
