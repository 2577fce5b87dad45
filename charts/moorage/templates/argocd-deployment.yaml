{{- /* `helm upgrade --reuse-values` can leave out any of these values. */}}
{{- if (.Values.argocd).enabled }}
{{- $values := .Values.argocd }}
{{- $token := required "argocd.token.secretName is empty: name the Secret that holds Argo CD's token" ($values.token).secretName }}
{{- $kubeconfig := ($values.kubeconfig).secretName }}
{{- if and .Values.kubeconfig.secretName (not $kubeconfig) }}
{{- fail "argocd.kubeconfig.secretName is empty: the bindings are on another server, so name a Secret with a read-only kubeconfig for it" }}
{{- end }}
{{- $name := include "moorage.argocdName" . }}
{{- $labels := include "moorage.argocdLabels" . }}
{{- $selector := include "moorage.argocdSelector" . }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- $labels | nindent 4 }}
spec:
  replicas: {{ dig "replicaCount" 1 $values | int }}
  strategy: {{- include "moorage.strategy" . | nindent 4 }}
  selector:
    matchLabels: {{- $selector | nindent 6 }}
  template:
    metadata:
      labels: {{- mustMerge ($labels | fromYaml) (.Values.podLabels | default dict) | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ $name }}
      automountServiceAccountToken: {{ not $kubeconfig }}
      {{- include "moorage.podSettings" . | nindent 6 }}
      affinity: {{- include "moorage.apart" $selector | nindent 8 }}
      containers:
        - name: argocd
          image: {{ include "moorage.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          command: [moorage, argocd]
          args:
            - --bind-address=:8080
            - --token-file=/etc/moorage/token/token
            - --logging-format={{ .Values.scheduler.logFormat }}
            {{- if $kubeconfig }}
            - --kubeconfig=/etc/moorage/kubeconfig/kubeconfig
            {{- end }}
          ports:
            - {name: http, containerPort: 8080, protocol: TCP}
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            initialDelaySeconds: 30
            periodSeconds: 15
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
          resources: {{- toYaml ($values.resources | default dict) | nindent 12 }}
          securityContext: {{- toYaml .Values.securityContext | nindent 12 }}
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            # A folder, because a file mounted by subPath would not follow the Secret.
            - {name: token, mountPath: /etc/moorage/token, readOnly: true}
            {{- if $kubeconfig }}
            - {name: kubeconfig, mountPath: /etc/moorage/kubeconfig, readOnly: true}
            - {name: tmp, mountPath: /tmp}
            {{- end }}
      volumes:
        - name: token
          secret:
            secretName: {{ $token | quote }}
            items:
              - {key: {{ $values.token.key | default "token" | quote }}, path: token}
        {{- with $kubeconfig }}
        - name: kubeconfig
          secret:
            secretName: {{ . | quote }}
            items:
              - {key: {{ $values.kubeconfig.key | default "kubeconfig" | quote }}, path: kubeconfig}
        - {name: tmp, emptyDir: {}}
        {{- end }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- $labels | nindent 4 }}
spec:
  selector: {{- $selector | nindent 4 }}
  ports:
    - {name: http, port: 80, targetPort: http, protocol: TCP}
{{- end }}
