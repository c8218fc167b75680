{{- $name := printf "%s-scaler" .Release.Name }}
{{- $labels := include "millrace.labels" (dict "root" . "part" "scaler") }}
{{- $clientId := .Values.workloadIdentity.scalerClientId | default .Values.workloadIdentity.appClientId }}
{{ include "millrace.account" (dict "name" $name "clientId" $clientId) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name | quote }}
rules:
  {{- if not .Values.keda.enabled }}
  - {apiGroups: [apps], resources: [deployments], resourceNames: [{{ .Release.Name | quote }}], verbs: [get]}
  - {apiGroups: [apps], resources: [deployments/scale], resourceNames: [{{ .Release.Name | quote }}], verbs: [get, update]}
  {{- end }}
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [{{ $name | quote }}], verbs: [get, update]}
  # Kubernetes cannot limit 'create' to one name.
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name | quote }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name | quote }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name | quote }}, namespace: {{ .Release.Namespace | quote }}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name | quote }}
spec:
  replicas: {{ int .Values.scaler.replicas }}
  selector:
    matchLabels:
      {{- $labels | nindent 6 }}
  template:
    {{- include "millrace.pod" (dict "root" . "part" "scaler" "account" $name "clientId" $clientId "port" 8470 "metricsPath" "/metrics") | nindent 4 }}
      containers:
        - name: scaler
          image: {{ required "Set scaler.image to the command line's image." .Values.scaler.image | quote }}
          args:
            - scaler
            {{- if .Values.keda.enabled }}
            - --keda
            - --lease={{ $name }}
            # How a new version is noticed while no instance runs.
            - --app-version={{ include "millrace.appPod" . | sha256sum | trunc 16 }}
            {{- else }}
            - --deployment={{ .Release.Name }}
            {{- end }}
            {{- with .Values.app }}
            - {{ printf "--app=%s" . | quote }}
            {{- end }}
            - --address=0.0.0.0
            - --port=8470
            {{- if not (kindIs "invalid" .Values.scale.min) }}
            - --min={{ int .Values.scale.min }}
            {{- end }}
            - --max={{ int .Values.scale.max }}
            - {{ printf "--catch-up-time=%v" .Values.scale.catchUpTime | quote }}
            - {{ printf "--idle-time=%v" .Values.scale.idleTime | quote }}
          resources: {{ toJson .Values.scaler.resources }}
          ports:
            - {name: http, containerPort: 8470}
          readinessProbe:
            httpGet: {path: /metrics, port: http}
          livenessProbe:
            httpGet: {path: /metrics, port: http}
            initialDelaySeconds: 30
            timeoutSeconds: 5
          {{- include "millrace.container" . | nindent 10 }}
            {{- if .Values.existingSecret }}
            {{- range concat .Values.scaler.secretKeys .Values.scaler.moreSecretKeys }}
            {{- if not (hasKey $.Values.env .) }}
            - {name: {{ quote . }}, valueFrom: {secretKeyRef: {name: {{ quote $.Values.existingSecret }}, key: {{ quote . }}, optional: true}}}
            {{- end }}
            {{- end }}
            {{- end }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name | quote }}
spec:
  selector:
    {{- $labels | nindent 4 }}
  ports:
    - {name: http, port: 8470, targetPort: http}
