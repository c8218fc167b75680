{{- define "millrace.labels" -}}
app.kubernetes.io/instance: {{ .root.Release.Name | quote }}
app.kubernetes.io/component: {{ .part }}
{{- end }}

{{- /* What the pods of app and scaler have in common, up to their containers. */}}
{{- define "millrace.pod" -}}
metadata:
  labels:
    {{- include "millrace.labels" . | nindent 4 }}
    {{- if .clientId }}
    azure.workload.identity/use: "true"
    {{- end }}
  {{- if .root.Values.metrics.scrape }}
  annotations:
    prometheus.io/scrape: "true"
    prometheus.io/port: {{ .port | quote }}
    prometheus.io/path: {{ .metricsPath }}
  {{- end }}
spec:
  serviceAccountName: {{ .account | quote }}
  # A Service named millrace-something would add MILLRACE_ variables, which the app would take for settings.
  enableServiceLinks: false
  imagePullSecrets: {{ toJson .root.Values.imagePullSecrets }}
  nodeSelector: {{ toJson .root.Values.nodeSelector }}
  tolerations: {{ toJson .root.Values.tolerations }}
  securityContext:
    runAsNonRoot: true
    seccompProfile: {type: RuntimeDefault}
  volumes:
    - {name: tmp, emptyDir: {}}
    {{- range .root.Values.volumes }}
    - {{ toJson . }}
    {{- end }}
{{- end }}

{{- define "millrace.container" -}}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
volumeMounts:
  - {name: tmp, mountPath: /tmp}
  {{- range .Values.volumeMounts }}
  - {{ toJson . }}
  {{- end }}
env:
  - {name: MILLRACE_DRAIN_TIME, value: "{{ int .Values.drainSeconds }}s"}
  {{- range $name, $value := .Values.env }}
  {{- $inValue := regexMatch "(?i)(SharedAccessKey|SharedAccessSignature|AccountKey|ClientSecret|[?&]sig)=|://[^/]*:[^/]*@" (toString $value) }}
  {{- if or $inValue (regexMatch "(?i)(secret|password)$" $name) }}
  {{- fail (printf "env.%s holds a secret. Put it in a Secret, and name that in existingSecret." $name) }}
  {{- end }}
  - {name: {{ quote $name }}, value: {{ kindIs "string" $value | ternary $value (toJson $value) | quote }}}
  {{- end }}
{{- end }}

{{- define "millrace.account" -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ .name | quote }}
  {{- with .clientId }}
  annotations:
    azure.workload.identity/client-id: {{ quote . }}
  {{- end }}
{{- end }}

{{- define "millrace.served" -}}
{{ or .Values.service.enabled (not (empty .Values.ingress.host)) }}
{{- end }}

{{- define "millrace.appPod" -}}
{{ include "millrace.pod" (dict "root" . "part" "app" "account" .Release.Name "clientId" .Values.workloadIdentity.appClientId "port" 8080 "metricsPath" "/q/metrics") }}
  automountServiceAccountToken: false
  terminationGracePeriodSeconds: {{ add .Values.drainSeconds 15 (ternary 5 0 (eq (include "millrace.served" .) "true")) }}
  affinity: {{ toJson .Values.affinity }}
  topologySpreadConstraints: {{ toJson .Values.topologySpreadConstraints }}
  containers:
    - name: app
      image: {{ required "Set image to the app's image." .Values.image | quote }}
      resources: {{ toJson .Values.resources }}
      ports:
        - {name: http, containerPort: 8080}
      {{- if eq (include "millrace.served" .) "true" }}
      lifecycle:
        # Requests come for a moment after a pod has been told to stop.
        preStop: {sleep: {seconds: 5}}
      {{- end }}
      {{- with .Values.existingSecret }}
      envFrom:
        - secretRef: {name: {{ quote . }}}
      {{- end }}
      startupProbe:
        httpGet: {path: /q/health/live, port: http}
        periodSeconds: 1
        failureThreshold: 120
      livenessProbe:
        httpGet: {path: /q/health/live, port: http}
        timeoutSeconds: 12
        periodSeconds: 15
      readinessProbe:
        httpGet: {path: /q/health/ready, port: http}
        timeoutSeconds: 5
        periodSeconds: 5
      {{- include "millrace.container" . | nindent 6 }}
{{- end }}
