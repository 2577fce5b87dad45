{{- if .Values.collector.enabled }}
{{- if .Values.kubeconfig.secretName }}
{{- fail "collector.enabled needs the Clusters to be in this cluster: turn it off, or unset kubeconfig.secretName" }}
{{- end }}
{{- $name := printf "%s-collector" (include "moorage.fullname" .) }}
{{- $labels := include "moorage.collectorLabels" . }}
{{- /* `helm upgrade --reuse-values` can leave it out. */}}
{{- $replicas := dig "replicaCount" 1 .Values.collector | int }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- $labels | nindent 4 }}
spec:
  replicas: {{ $replicas }}
  {{- /* Collectors without a Lease overlap until the old pod stops. Each write is conditional on a resourceVersion. */}}
  strategy: {{- include "moorage.strategy" . | nindent 4 }}
  selector:
    matchLabels: {{- include "moorage.collectorSelector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- mustMerge ($labels | fromYaml) (.Values.podLabels | default dict) | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ $name }}
      {{- include "moorage.podSettings" . | nindent 6 }}
      affinity: {{- include "moorage.apart" (include "moorage.collectorSelector" .) | nindent 8 }}
      containers:
        - name: collector
          image: {{ include "moorage.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          command: [moorage, collect]
          args:
            - --namespace={{ .Release.Namespace }}
            - --period-seconds={{ .Values.collector.periodSeconds }}
            {{- range $name := list "graceSeconds" "evictAfterSeconds" }}
            {{- $seconds := index $.Values.collector $name }}
            {{- if not (kindIs "invalid" $seconds) }}
            - --{{ kebabcase $name }}={{ $seconds }}
            {{- end }}
            {{- end }}
            - --metrics-bind-address=:8080
            - --health-probe-bind-address=:10351
            - --logging-format={{ .Values.scheduler.logFormat }}
          {{- with .Values.collector.extraEnv }}
          env: {{- toYaml . | nindent 12 }}
          {{- end }}
          ports:
            - {name: metrics, containerPort: 8080, protocol: TCP}
            - {name: health, containerPort: 10351, protocol: TCP}
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            initialDelaySeconds: 30
            periodSeconds: 15
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            periodSeconds: 5
            timeoutSeconds: 5
          resources: {{- toYaml .Values.collector.resources | nindent 12 }}
          securityContext: {{- toYaml .Values.securityContext | nindent 12 }}
          terminationMessagePolicy: FallbackToLogsOnError
{{- end }}
