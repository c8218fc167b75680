{{- if eq (include "millrace.served" .) "true" }}
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name | quote }}
spec:
  selector:
    {{- include "millrace.labels" (dict "root" . "part" "app") | nindent 4 }}
  ports:
    - {name: http, port: 80, targetPort: {{ int .Values.service.targetPort }}}
{{- end }}
{{- if .Values.ingress.host }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ .Release.Name | quote }}
  annotations: {{ toJson .Values.ingress.annotations }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with .Values.ingress.tlsSecret }}
  tls:
    - {hosts: [{{ quote $.Values.ingress.host }}], secretName: {{ quote . }}}
  {{- end }}
  rules:
    - host: {{ quote .Values.ingress.host }}
      http:
        paths:
          - path: {{ quote .Values.ingress.path }}
            pathType: Prefix
            backend: {service: {name: {{ .Release.Name | quote }}, port: {name: http}}}
{{- end }}
