{{- /* Not in crds/, which Helm never upgrades. Without the keep policy, an uninstall would delete every binding. */}}
{{- if .Values.crds.install }}
{{- range $path, $_ := .Files.Glob "definitions/*.yaml" }}
{{- $keep := dict "metadata" (dict "annotations" (dict "helm.sh/resource-policy" "keep")) }}
---
{{ mustMergeOverwrite ($.Files.Get $path | fromYaml) $keep | toYaml }}
{{- else }}
{{- fail "the chart's definitions/ holds no CRDs. Copy the files of crds/ into it." }}
{{- end }}
{{- end }}
