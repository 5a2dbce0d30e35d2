apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "stackvend.labels" . | nindent 4 }}
spec:
  selector: {{- include "stackvend.labels" . | nindent 4 }}
  ports:
    - {name: http, port: 8080, targetPort: http}
