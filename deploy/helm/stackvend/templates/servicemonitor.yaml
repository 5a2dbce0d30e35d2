{{- with .Values.serviceMonitor }}{{ if .enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ $.Release.Name }}
  namespace: {{ $.Release.Namespace }}
  labels: {{- merge (include "stackvend.labels" $ | fromYaml) .labels | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "stackvend.labels" $ | nindent 6 }}
  endpoints:
    - port: http
      interval: {{ .interval | quote }}
      honorLabels: true # a metric's namespace is its request's
      {{- if hasKey $.Values.secrets "tls-cert-file" }}
      scheme: https
      tlsConfig: {{ toJson .tlsConfig }}
      {{- end }}
      {{- with get $.Values.secrets "api-token-file" }}
      authorization:
        credentials: {{ toJson . }}
      {{- end }}
{{- end }}{{ end }}
