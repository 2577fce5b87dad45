{{/* The programs that serve metrics, each with what it adds to the release's name. */}}
{{- define "moorage.scraped" -}}
scheduler: ""
{{- if .Values.collector.enabled }}
collector: -collector
{{- end }}
{{- end }}
