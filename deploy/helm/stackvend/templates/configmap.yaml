apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "stackvend.labels" . | nindent 4 }}
data:
  config.yaml: | {{- include "stackvend.settings" . | nindent 4 }}
