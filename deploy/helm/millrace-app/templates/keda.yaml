{{- if .Values.keda.enabled }}
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: {{ .Release.Name | quote }}
spec:
  scaleTargetRef: {name: {{ .Release.Name | quote }}}
  # The scaler has done all the waiting and smoothing already.
  pollingInterval: 2
  cooldownPeriod: 0
  minReplicaCount: {{ int .Values.scale.min }}
  maxReplicaCount: {{ int .Values.scale.max }}
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        scaleUp:
          stabilizationWindowSeconds: 0
          # Or Kubernetes would at most double the pods every 15 s.
          policies: [{type: Pods, value: {{ int .Values.scale.max }}, periodSeconds: 1}]
        scaleDown: {stabilizationWindowSeconds: 0}
  triggers:
    - type: metrics-api
      metricType: AverageValue
      metadata:
        url: http://{{ .Release.Name }}-scaler.{{ .Release.Namespace }}:8470/instances
        valueLocation: instances
        targetValue: "1"
        activationTargetValue: "0"
{{- end }}
