{{ include "millrace.account" (dict "name" .Release.Name "clientId" .Values.workloadIdentity.appClientId) }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name | quote }}
spec:
  # No replicas: they are the scaler's to set, and an upgrade must not reset them.
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 25%}
  selector:
    matchLabels:
      {{- include "millrace.labels" (dict "root" . "part" "app") | nindent 6 }}
  template:
    {{- include "millrace.appPod" . | nindent 4 }}
{{- if not (kindIs "invalid" .Values.disruptionBudget.maxUnavailable) }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ .Release.Name | quote }}
spec:
  maxUnavailable: {{ toJson .Values.disruptionBudget.maxUnavailable }}
  # A pod that is not ready must not hold up a node.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "millrace.labels" (dict "root" . "part" "app") | nindent 6 }}
{{- end }}
