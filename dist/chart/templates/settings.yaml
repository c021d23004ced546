apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
  labels: {{- include "plesio.labels" . | nindent 4 }}
data:
  plesio.conf: {{ include "plesio.settings" . | toJson }}
