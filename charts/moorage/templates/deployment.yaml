{{- $config := include "moorage.config" . }}
{{- $scheduler := .Values.scheduler }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "moorage.fullname" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "moorage.schedulerLabels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicaCount }}
  strategy: {{- include "moorage.strategy" . | nindent 4 }}
  selector:
    matchLabels: {{- include "moorage.schedulerSelector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- mustMerge (include "moorage.schedulerLabels" . | fromYaml) (.Values.podLabels | default dict) | toYaml | nindent 8 }}
      annotations:
        checksum/config: {{ sha256sum $config | quote }}
        {{- with .Values.podAnnotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      serviceAccountName: {{ include "moorage.serviceAccountName" . }}
      automountServiceAccountToken: {{ not .Values.kubeconfig.secretName }}
      {{- include "moorage.podSettings" . | nindent 6 }}
      affinity:
        {{- with .Values.affinity }}
        {{- toYaml . | nindent 8 }}
        {{- else }}
        {{- include "moorage.apart" (include "moorage.schedulerSelector" .) | nindent 8 }}
        {{- end }}
      {{- with .Values.topologySpreadConstraints }}
      topologySpreadConstraints: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- if .Values.pluginPackages }}
      initContainers:
        - name: install-plugins
          image: {{ include "moorage.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          # With --target, pip overlooks what the image has, and would look for moorage itself on the index.
          command: [python, -m, pip, install, --no-deps, --no-cache-dir, --disable-pip-version-check, --target=/plugins]
          args: {{- toYaml .Values.pluginPackages | nindent 12 }}
          {{- with .Values.extraEnv }}
          env: {{- toYaml . | nindent 12 }}
          {{- end }}
          resources: {{- toYaml .Values.resources | nindent 12 }}
          securityContext: {{- toYaml .Values.securityContext | nindent 12 }}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: plugins, mountPath: /plugins}
            {{- with .Values.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      {{- end }}
      containers:
        - name: scheduler
          image: {{ include "moorage.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          command: [moorage, run]
          args:
            - --mode={{ $scheduler.mode }}
            - --leader-elect={{ not $scheduler.shadow }}
            - --leader-elect-resource-name={{ .Values.lease.name }}
            - --leader-elect-resource-namespace={{ include "moorage.leaseNamespace" . }}
            - --metrics-bind-address=:8080
            - --health-probe-bind-address=:10351
            - --logging-format={{ $scheduler.logFormat }}
            {{- with $scheduler.preset }}
            - --preset={{ . }}
            {{- end }}
            {{- with $scheduler.name }}
            - --scheduler-name={{ . }}
            {{- end }}
            {{- if $scheduler.shadow }}
            - --shadow
            {{- end }}
            {{- if $config }}
            - --config=/etc/moorage/config/config.yaml
            {{- end }}
            {{- if .Values.kubeconfig.secretName }}
            - --kubeconfig=/etc/moorage/kubeconfig/kubeconfig
            {{- end }}
            {{- with $scheduler.extraArgs }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          {{- if or .Values.pluginPackages .Values.extraEnv }}
          env:
            {{- if .Values.pluginPackages }}
            - {name: PYTHONPATH, value: /plugins}
            {{- end }}
            {{- with .Values.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          {{- end }}
          ports:
            - {name: metrics, containerPort: 8080, protocol: TCP}
            - {name: health, containerPort: 10351, protocol: TCP}
          startupProbe:
            httpGet: {path: /healthz, port: health}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            periodSeconds: 15
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            periodSeconds: 5
            timeoutSeconds: 5
          resources: {{- toYaml .Values.resources | nindent 12 }}
          securityContext: {{- toYaml .Values.securityContext | nindent 12 }}
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            # The Kubernetes client writes a kubeconfig's inline certificates to files here.
            - {name: tmp, mountPath: /tmp}
            {{- if $config }}
            - {name: config, mountPath: /etc/moorage/config, readOnly: true}
            {{- end }}
            {{- if .Values.kubeconfig.secretName }}
            - {name: kubeconfig, mountPath: /etc/moorage/kubeconfig, readOnly: true}
            {{- end }}
            {{- if .Values.pluginPackages }}
            - {name: plugins, mountPath: /plugins, readOnly: true}
            {{- end }}
            {{- with .Values.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - {name: tmp, emptyDir: {}}
        {{- if $config }}
        - name: config
          configMap:
            name: {{ include "moorage.fullname" . }}
        {{- end }}
        {{- with .Values.kubeconfig.secretName }}
        - name: kubeconfig
          secret:
            secretName: {{ . | quote }}
            items:
              - {key: {{ $.Values.kubeconfig.key | quote }}, path: kubeconfig}
        {{- end }}
        {{- if .Values.pluginPackages }}
        - {name: plugins, emptyDir: {}}
        {{- end }}
        {{- with .Values.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
